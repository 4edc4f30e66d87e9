"""Each setting, declared once and read as people type it. Imports no other part."""
