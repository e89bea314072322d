from factwise.cli import main

main()
