#!/usr/bin/env bash
# Runs a command, as root, beside a one-node Slurm. The daemons get a network that has only
# loopback, and end with the command.
set -euo pipefail
if [[ -z ${MSETBENCH_TEST_CLUSTER:-} ]]; then
    MSETBENCH_TEST_CLUSTER=1 exec unshare --net --uts --pid --fork --mount-proc --kill-child "$0" "$@"
fi

hostname localhost
ip link set lo up
# Without an address besides 127.0.0.1, getaddrinfo takes IPv4 to be switched off.
ip address add 127.0.0.2/8 dev lo
state=$(mktemp -d)
trap 'rm -rf "$state"' EXIT
chmod 755 "$state"
mkdir "$state/controller" "$state/node"
(umask 077 && head -c 128 /dev/urandom >"$state/munge.key")
munged --force --key-file "$state/munge.key" --socket "$state/munge" --pid-file "$state/munge.pid" \
    --log-file "$state/munge.log" --seed-file "$state/munge.seed"

export SLURM_CONF=$state/slurm.conf
cat >"$SLURM_CONF" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge
StateSaveLocation=$state/controller
SlurmdSpoolDir=$state/node
SlurmctldPidFile=$state/controller.pid
SlurmdPidFile=$state/node.pid
SlurmctldLogFile=$state/controller.log
SlurmdLogFile=$state/node.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/affinity
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MpiDefault=none
MailProg=/bin/true
$(slurmd -C | head -n 1) NodeAddr=127.0.0.1 Features=small
PartitionName=first Nodes=localhost Default=YES
PartitionName=second Nodes=localhost
PartitionName=closed Nodes=localhost State=DOWN
CONF
slurmctld
slurmd

for _ in {1..60}; do
    if [[ $(sinfo --noheader --partition first --format %T 2>/dev/null) == idle ]]; then
        "$@"
        exit
    fi
    sleep 0.5
done
tail "$state"/*.log >&2
echo "Slurm did not start" >&2
exit 1
