"""A script: reads a JSON list of Mermaid sources, and prints a line of JSON for each."""

import json
import sys

if __name__ == "__main__":
    import mmdr

    for source in json.load(sys.stdin):
        try:
            print(json.dumps({"svg": mmdr.render(source).svg()}), flush=True)
        except ValueError as error:
            print(json.dumps({"error": str(error)}), flush=True)
