import sys

from riskproof.cli import console

if __name__ == "__main__":
    sys.exit(console())
