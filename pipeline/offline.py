"""Write the submission for a competition's test part, with no network, git or DVC.

An export holds this file as its predict.py.
"""

import argparse
import json
import os
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(description="Predict a competition's test part.")
    parser.add_argument("data", type=Path, help="the competition's folder, laid out as it was")
    parser.add_argument("-o", "--output", type=Path, default=Path("submission.csv"))
    arguments = parser.parse_args()
    data, output = arguments.data.resolve(), arguments.output.resolve()
    os.chdir(Path(__file__).parent)
    os.environ["HF_HUB_OFFLINE"] = "1"

    from src.data.competition import Competition
    from src.export.predict import predict_test_part
    from src.workspace.errors import reported

    name, settings = json.loads(Path("competition.json").read_text(encoding="utf-8")).popitem()
    with reported():
        count = predict_test_part(name, Competition(**settings, data=str(data)), output)
    print(f"Wrote {count} rows to {output}")


if __name__ == "__main__":
    main()
