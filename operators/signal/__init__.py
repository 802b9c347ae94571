"""Steps for any other numbers, such as a force or an embedding."""
