"""`python -m engine.uci` is the `plyground-uci` command."""

from engine.uci import main

if __name__ == "__main__":
    main()
