"""Kaggle's real client, against a server of our own on loopback."""

import io
import json
import os
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import lookalikes
import pytest
from helpers import digests, edit_params, read_text_table, repro, run
from kagglesdk import kaggle_env
from stages import keep_models, medalist, start

from src.commands import submit

KEY = "0123-not-a-real-key"


class Mock(BaseHTTPRequestHandler):
    def do_POST(self):
        server, call = self.server, self.path.rpartition("/")[2]
        asked = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        server.calls.append(call)
        if call in server.refusals:
            code, message = server.refusals[call]
            self.reply({"error": {"code": code, "message": message}}, code)
        elif call == "ListSubmissions":
            self.reply({"submissions": server.entries if asked.get("page", 1) == 1 else []})
        elif call == "StartSubmissionUpload":
            self.reply({"token": "t", "createUrl": f"{server.address}/upload"})
        elif call == "CreateSubmission":
            entry = {"ref": len(server.entries) + 1, "description": asked["submissionDescription"]}
            server.entries.append(entry)
            if not server.hangs_up:
                self.reply({"message": "Successfully submitted"})
        else:
            self.reply({}, 303, Location=f"{server.address}/archive.zip")

    def do_PUT(self):
        self.server.upload = self.rfile.read(int(self.headers["Content-Length"]))
        self.reply({})

    def do_GET(self):
        self.reply(self.server.archive, kind="application/zip")

    def reply(self, body, code=200, kind="application/json", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(code)
        for name, value in {"Content-Type": kind, "Content-Length": len(body), **headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def kaggle(tmp_path, monkeypatch):
    server = HTTPServer(("127.0.0.1", 0), Mock)
    server.address = f"http://127.0.0.1:{server.server_port}"
    server.calls, server.entries, server.refusals, server.hangs_up = [], [], {}, False
    for name in [name for name in os.environ if name.startswith("KAGGLE")]:
        monkeypatch.delenv(name)
    environment = {"HOME": tmp_path, "XDG_CONFIG_HOME": tmp_path, "no_proxy": "127.0.0.1"}
    for name, value in (environment | {"KAGGLE_USERNAME": "me", "KAGGLE_KEY": KEY}).items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("VERBOSE", "true")  # under which the client prints its credentials
    monkeypatch.setitem(kaggle_env._env_to_endpoint, kaggle_env.KaggleEnv.PROD, server.address)
    threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
    yield server
    server.shutdown()
    server.server_close()


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    top = tmp_path_factory.mktemp("kaggle")
    lookalikes.titanic(top / "data")
    with pytest.MonkeyPatch.context() as monkeypatch:
        start(monkeypatch, top / "ws", top / "data")
        keep_models("column_kernel")
    run("git", "commit", "--all", "-m", "One model", cwd=top / "ws")
    repro(top / "ws", "submit")
    return top / "ws"


@pytest.fixture
def workspace(built, monkeypatch):
    """Asking DVC takes seconds, so only the last test does."""
    monkeypatch.chdir(built)
    monkeypatch.setattr(submit, "refuse_stale", lambda *_: None)
    Path("submissions/log/c.csv").unlink(missing_ok=True)
    return built


def log():
    return read_text_table("submissions/log/c.csv")


def test_a_pending_score_is_fetched_later_and_nothing_is_sent_twice(kaggle, workspace):
    said = medalist("submit", "c", "--wait", 0)
    commit = run("git", "rev-parse", "--short", "HEAD").strip()
    assert "pending" in said and kaggle.upload == Path("submissions/c.csv").read_bytes()
    assert (
        f"{commit}, validated accuracy {log()['validated'][0]}" in kaggle.entries[0]["description"]
    )
    kaggle.entries[0] |= {"status": "COMPLETE", "publicScore": "0.77"}
    said += medalist("submit", "c")
    assert log()["public"].tolist() == ["0.77"] and len(kaggle.entries) == 1
    assert "Authorization" not in said and KEY not in said + str(log())


def test_a_retry_after_a_lost_answer_spends_nothing(kaggle, workspace):
    kaggle.hangs_up = True
    assert "never sent twice" in medalist("submit", "c", ok=False)
    assert "already has" in medalist("submit", "c")
    assert len(kaggle.entries) == len(log()) == 1


@pytest.mark.parametrize(
    ("call", "code", "message", "mend"),
    [
        ("ListSubmissions", 401, "Unauthenticated", "kaggle auth login"),
        ("ListSubmissions", 403, "You must accept the rules", "competitions/c/rules"),
        ("CreateSubmission", 400, "Your team has used its daily allowance", "after midnight"),
    ],
)
def test_a_refusal_comes_with_its_mend(kaggle, workspace, call, code, message, mend):
    kaggle.refusals[call] = code, message
    assert mend in medalist("submit", "c", ok=False)
    assert not Path("submissions/log/c.csv").exists()


def test_missing_credentials_and_a_dry_run_send_nothing(kaggle, workspace, monkeypatch):
    assert "Nothing was sent" in medalist("submit", "c", "--dry-run")
    monkeypatch.delenv("KAGGLE_KEY")
    assert "no Kaggle credentials" in medalist("submit", "c", ok=False)
    assert kaggle.calls == []


def test_init_downloads_a_competition_by_its_name(kaggle, built, tmp_path):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for path in (built.parent / "data").iterdir():
            archive.write(path, path.name)
    kaggle.archive = buffer.getvalue()
    assert "300 rows" in medalist("init", tmp_path / "ws", "--kaggle", "ship-wreck")
    assert "kaggle: ship-wreck" in (tmp_path / "ws/params.yaml").read_text()


def test_a_stale_submission_is_not_sent_and_nothing_changes(kaggle, built, monkeypatch):
    monkeypatch.chdir(built)
    edit_params(built, lambda params: params["models"]["column_kernel"].update(sharpness=1))
    before = digests(built / "artifacts"), Path("dvc.lock").read_text()
    said = medalist("submit", "c", ok=False)
    assert "train@column_kernel" in said and "dvc repro" in said and kaggle.calls == []
    assert before == (digests(built / "artifacts"), Path("dvc.lock").read_text())
    run("git", "checkout", "params.yaml")
