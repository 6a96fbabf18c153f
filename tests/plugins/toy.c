/* A toy multiset hash and a toy encoding, with the fault that -DFAULT=... names. */
#include <msetbench/plugin.h>

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifndef SCHEME
#define SCHEME "toy"
#endif
#ifndef IMPL
#define IMPL "plain"
#endif
#ifndef PASSES /* Each call does its work this often, so that a known slowdown can be built. */
#define PASSES 1
#endif
#ifndef FAULT
#define FAULT none
#endif

enum fault {
    none,
    chatters,
    leaks,
    no_answers,
    wrong_answer,
    order_matters,
    wrong_batch,
    wrong_remove,
    wrong_merge,
    wrong_load,
    ignores_multiplicities,
    differs_on_long_elements,
    differs_on_huge_elements,
    wrong_on_batches_of_77,
    wrong_recover,
    crashes_on_load,
    crashes_in_check,
    exits_in_check,
    hangs_in_check,
    crashes_when_timed,
    hangs_when_timed,
    fails_when_timed
};

static const enum fault fault = FAULT;

static msb_status create(const msb_impl *impl, const msb_host *host, const msb_param *params,
                         size_t count, void **state) {
    (void)impl, (void)host, (void)params, (void)count;
    if (fault == chatters) puts("{not JSON");
    *state = calloc(1, sizeof(uint64_t));
    return *state ? MSB_OK : MSB_NO_MEMORY;
}

static uint64_t element(msb_bytes item) {
    uint64_t hash = 0xcbf29ce484222325;
    if (fault == leaks && item.size > 0) {
        for (volatile int left = 20 * (item.data[0] & 1); left > 0; left--) {
        }
    }
    for (size_t i = 0; i < item.size; i++) hash = (hash ^ item.data[i]) * 0x100000001b3;
    return hash + (fault == differs_on_long_elements && item.size > 64) +
           (fault == differs_on_huge_elements && item.size > 1000);
}

static uint64_t total(const msb_call *call) {
    uint64_t sum = 0;
    for (size_t i = 0; i < call->count; i++) {
        const int counted = call->multiplicities && fault != ignores_multiplicities;
        sum += element(call->items[i]) * (counted ? (uint64_t)call->multiplicities[i] : 1);
        if (fault == order_matters && i > 0) sum *= 3;
    }
    return sum;
}

static msb_status add(void *state, const msb_call *call) {
    uint64_t (*volatile const opaque)(const msb_call *) = total;
    for (int pass = 1; pass < PASSES; pass++) opaque(call);
    *(uint64_t *)state += opaque(call) + (fault == wrong_answer);
    return MSB_OK;
}

static msb_status add_batch(void *state, const msb_call *call) {
    static int calls; /* The checks make a few dozen calls; a measurement makes far more. */
    if (++calls == 200) {
        if (fault == crashes_when_timed) abort();
        if (fault == hangs_when_timed) pause();
        if (fault == fails_when_timed) return MSB_FAILED;
    }
    *(uint64_t *)state += (fault == wrong_batch && call->count > 1000) +
                          (fault == wrong_on_batches_of_77 && call->count == 77);
    return add(state, call);
}

static msb_status take(void *state, const msb_call *call) {
    *(uint64_t *)state -= total(call) + (fault == wrong_remove);
    return MSB_OK;
}

static msb_status merge(void *state, const msb_call *call) {
    if (fault == crashes_in_check) raise(SIGSEGV);
    if (fault == exits_in_check) _exit(0);
    if (fault == hangs_in_check) pause();
    *(uint64_t *)state += *(const uint64_t *)call->other + (fault == wrong_merge);
    return MSB_OK;
}

static msb_status output(msb_buffer *out, uint64_t value) {
    out->size = sizeof value;
    if (out->capacity < out->size) return MSB_SHORT_BUFFER;
    memcpy(out->data, &value, sizeof value);
    return MSB_OK;
}

static msb_status digest(void *state, const msb_call *call) {
    return output(call->outputs, *(uint64_t *)state);
}

static msb_status load(void *state, const msb_call *call) {
    if (call->items[0].size != sizeof(uint64_t)) return MSB_BAD_INPUT;
    memcpy(state, call->items[0].data, fault == wrong_load ? 4 : 8);
    return MSB_OK;
}

static msb_status sample(void *state, const msb_call *call) {
    (void)state;
    msb_status status = MSB_OK;
    for (size_t i = 0; i < call->count && status == MSB_OK; i++) {
        status = output(&call->outputs[i], element(call->items[i]));
    }
    return status;
}

static msb_status flip(const msb_call *call, uint64_t mask) {
    msb_status status = MSB_OK;
    for (size_t i = 0; i < call->count && status == MSB_OK; i++) {
        uint64_t value = 0;
        if (call->items[i].size != sizeof value) return MSB_BAD_INPUT;
        memcpy(&value, call->items[i].data, sizeof value);
        status = output(&call->outputs[i], value ^ mask);
    }
    return status;
}

static msb_status represent(void *state, const msb_call *call) {
    (void)state;
    return flip(call, 0x5555);
}

static msb_status recover(void *state, const msb_call *call) {
    (void)state;
    return flip(call, fault == wrong_recover ? 1 : 0x5555);
}

#define OPERATION(op_name, function)                                                               \
    &(const msb_operation) {                                                                       \
        .struct_size = sizeof(msb_operation), .name = (op_name), .run = (function)                 \
    }

#define ONLY_IMPL(...)                                                                             \
    (const msb_impl *const[]) {                                                                    \
        &(const msb_impl){.struct_size = sizeof(msb_impl),                                         \
                          .name = IMPL,                                                            \
                          .constant_time = FAULT == leaks ? "all" : NULL,                          \
                          .create = create,                                                        \
                          .destroy = free,                                                         \
                          .operations = (const msb_operation *const[]){__VA_ARGS__, NULL}},        \
            NULL                                                                                   \
    }

static const msb_scheme multiset = {
    .struct_size = sizeof(msb_scheme),
    .id = SCHEME,
    .kind = MSB_KIND_MULTISET_HASH,
    .impls =
        ONLY_IMPL(OPERATION("add", add), OPERATION("add-batch", add_batch),
                  OPERATION("remove", take), OPERATION("merge", merge), OPERATION("digest", digest),
                  OPERATION("save", digest), OPERATION("load", load)),
    .known_answers = FAULT == no_answers ? NULL : "new\nadd 61\ndigest -> 8cec01864cdc63af\n",
    .summary = SCHEME,
    .digest_bytes = 8,
};

static const msb_scheme encoding = {
    .struct_size = sizeof(msb_scheme),
    .id = "toy-encoding",
    .kind = MSB_KIND_ENCODING,
    .impls = ONLY_IMPL(OPERATION("sample", sample), OPERATION("represent", represent),
                       OPERATION("recover", recover)),
    .known_answers = "sample 61 -> 8cec01864cdc63af\n",
};

const msb_plugin *msetbench_plugin_v1(void) {
    static const msb_scheme *const schemes[] = {&multiset, &encoding, NULL};
    static const msb_plugin plugin = {sizeof plugin, "toy", schemes, NULL};
    if (fault == crashes_on_load) raise(SIGSEGV);
    return &plugin;
}
