"""The review pages. None is a `ModelAdmin`, whose URLs can filter by any column, secret or not."""
