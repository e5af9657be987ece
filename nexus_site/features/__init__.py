"""What works across kinds of item. Each package has its own model, actions, pages and endpoints."""
