"""A folder that predicts a competition's test part by itself."""
