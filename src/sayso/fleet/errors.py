"""What a user is told of a database that does not answer."""

from sayso.masking import mask
from sayso.model.errors import UsageError


def cannot_open(error: BaseException, url: str) -> UsageError:
    cause = str(error).strip().partition("\n")[0].replace(url, "the `queue` URL")  # it may hold a password
    return UsageError(f"cannot open the queue: {mask(cause)}")
