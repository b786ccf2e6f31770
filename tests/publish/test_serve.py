import subprocess
import sys

import httpx

from tests.command import tracker


def test_serve_builds_a_missing_site_and_serves_it_under_its_path(story):
    command = [sys.executable, "-m", "tracker", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            url = server.stdout.readline().split()[3]
            origin = url.removesuffix("/prices/")
            with httpx.Client(base_url=origin, follow_redirects=True) as client:
                assert client.get("/").url == url
                assert client.get("/prices/vendors").url == f"{url}vendors/"
                assert [client.get(path).status_code for path in ("/prices/feed.xml", "/feed.xml", "/prices/api/")] == [
                    200,
                    404,
                    404,
                ]
        finally:
            server.terminate()


def test_a_port_in_use_is_a_clear_error(story, web):
    assert "choose another with --port" in tracker("serve", "--port", web.server_address[1], status=1).output
