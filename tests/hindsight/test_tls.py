"""TLS failures are told apart by the socket's exception, whatever its wording."""

import ssl

import httpx
import pytest

from dashboard.hindsight import Client, errors, failures


def test_https_to_a_plain_server_says_to_try_http(hindsight):
    with Client(hindsight.url.replace("http:", "https:")) as client, pytest.raises(errors.Unreachable, match="http://"):
        client.banks.list()


def test_an_untrusted_certificate_names_the_setting():
    error = httpx.ConnectError("in any language")
    error.__cause__ = OSError()
    error.__cause__.__context__ = ssl.SSLCertVerificationError()
    assert "SSL_CERT_FILE" in str(failures.from_exception(error, "https://example.invalid", 1))
