"""A queue that machines share: the submitter's side, the worker's, and what travels between them."""
