import sys

from saywhy.cli.main import main

sys.exit(main())
