"""Architectures, their weights and Grad-CAM."""

import os

# Read by huggingface_hub when timm imports it. Nothing may leave the workstation unasked.
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
