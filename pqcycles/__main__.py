from pqcycles.cli import main

main()
