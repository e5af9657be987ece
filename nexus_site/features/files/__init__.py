"""A user's files. docs/files.md describes them.

    stored = store_bytes(viewer, stream, "plan.pdf")      # storage.py
    create_file(viewer, stored, attached_to=[target])     # actions.py

Both take a `Viewer` or a `Work`, and `add_file` does the two. `repository.files` lists them.
"""
