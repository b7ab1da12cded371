"""From manifests to objects, and from objects to loadable files."""
