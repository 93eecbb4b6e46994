"""Tables, images, folds, and recognising a competition's layout."""
