"""How many clients the server takes, and how long it waits for one."""

SPARE_CONNECTIONS = 512
"""The connections that may be open beside one for each place of the queue."""

PATIENCE = 10
"""Seconds for a request's headers, for a pause in its body, and for a reply to be read."""

LEAST_RATE = 128 << 10
"""The bytes a second at which a body must come. It may fall behind by `PATIENCE` at most."""

LONGEST_UPLOAD = 60
"""Seconds for a whole witness. One that would take longer at the least rate must come faster."""

RETRY_AFTER = 1
"""Seconds after which a client that got a 503 may try again."""
