from msetbench.cli import main

main()
