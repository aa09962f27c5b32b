"""`optimsm serve`: proofs over HTTP, on Starlette and uvicorn, which are the extra `serve`."""
