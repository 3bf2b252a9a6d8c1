from rdiscrim.cli.main import main

main()
