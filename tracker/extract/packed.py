"""Files that are themselves gzipped, as feeds and sitemaps often are."""

import gzip
import io
import zlib

from tracker.model.reading import UnreadableError


def unpack(body: bytes, limit: int) -> tuple[bytes, bool]:
    """Return the content, and whether it is whole. Bytes that are not gzip come back as they are."""
    if not body.startswith(b"\x1f\x8b"):
        return body, True
    content = io.BytesIO()
    try:
        with gzip.GzipFile(fileobj=io.BytesIO(body)) as file:
            while chunk := file.read1(1 << 20):
                if content.tell() + len(chunk) > limit:
                    raise UnreadableError(f"the file unpacks to more than {limit // 10**6} MB; split it")
                content.write(chunk)
    except EOFError:
        return content.getvalue(), False
    except (OSError, zlib.error) as error:
        raise UnreadableError(f"the gzip file is damaged ({error})") from None
    return content.getvalue(), True
