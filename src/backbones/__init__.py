"""Pretrained timm backbones: their weights, their preprocessing and their frozen embeddings."""
