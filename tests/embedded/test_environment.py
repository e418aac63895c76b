from pathlib import Path

import pytest

from dashboard.server.embedded import EmbeddedError
from dashboard.server.embedded.environment import check_settings, server_environment
from dashboard.server.embedded.indexes import uv_environment
from dashboard.server.embedded.install import Installation

PAID = {
    "ANTHROPIC_API_KEY": "key",
    "HINDSIGHT_API_LLM_API_KEY": "key",
    "HINDSIGHT_API_RETAIN_LLM_PROVIDER": "openai",
    "HINDSIGHT_API_RERANKER_PROVIDER": "cohere",
}


def server_gets(**env):
    return server_environment(env, Installation(Path("install")), port=1234, token="ours", database_url="our database")


@pytest.mark.parametrize("provider", [{}, *({"HINDSIGHT_API_LLM_PROVIDER": name} for name in ("", " ", "None"))])
def test_without_a_chosen_model_nothing_that_can_spend_reaches_the_server(provider):
    env = server_gets(**PAID, **provider)
    assert env["HINDSIGHT_API_LLM_PROVIDER"] == "none"
    assert not PAID.items() & env.items()


def test_with_a_chosen_model_its_settings_reach_the_server():
    chosen = PAID | {"HINDSIGHT_API_LLM_PROVIDER": "anthropic"}
    assert chosen.items() <= server_gets(**chosen).items()


def test_the_user_cannot_move_the_address_or_the_data_but_can_tune_the_rest():
    env = server_gets(
        HINDSIGHT_API_HOST="0.0.0.0", HINDSIGHT_API_DATABASE_URL="theirs", HINDSIGHT_API_LOG_LEVEL="debug", PGPORT="1"
    )
    assert (env["HINDSIGHT_API_HOST"], env["HINDSIGHT_API_DATABASE_URL"]) == ("127.0.0.1", "our database")
    assert env["HINDSIGHT_API_LOG_LEVEL"] == "debug"
    assert "PGPORT" not in env


def test_of_the_embedding_settings_only_those_that_leave_the_vectors_alone_can_be_changed():
    size, tokens = "HINDSIGHT_API_EMBEDDINGS_ONNX_BATCH_SIZE", "HINDSIGHT_API_EMBEDDINGS_ONNX_MAX_TOKENS"
    assert server_gets()[size] == server_gets(**{size: ""})[size] == "1"
    env = server_gets(**{size: "32", tokens: "128"})
    assert (env[size], tokens in env) == ("32", False)


@pytest.mark.parametrize("value", ["0", "-1", "many", "1.5", "²"])
@pytest.mark.parametrize("name", ["BATCH_SIZE", "CPU_MEM_ARENA"])
def test_a_malformed_embedding_setting_is_named(name, value):
    with pytest.raises(EmbeddedError, match=f"HINDSIGHT_API_EMBEDDINGS_ONNX_{name} must be"):
        check_settings({f"HINDSIGHT_API_EMBEDDINGS_ONNX_{name}": value})


def test_the_index_in_a_pip_file_saved_on_windows_is_used_unless_uv_has_its_own(tmp_path):
    file = tmp_path / "pip.conf"
    file.write_bytes(b"\xef\xbb\xbf# ours\r\n[global]\r\nIndex_URL = https://mirror.example/simple\r\n")
    env = {"HOME": str(tmp_path), "PIP_CONFIG_FILE": str(file)}
    assert uv_environment(env)["UV_DEFAULT_INDEX"] == "https://mirror.example/simple"
    assert "UV_DEFAULT_INDEX" not in uv_environment(env | {"UV_INDEX_URL": "https://other.example/simple"})
