"""The manual as a site: `make docs`."""

project = html_title = "wordbind"
extensions = ["myst_parser", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinxcontrib.mermaid"]
html_theme = "furo"
html_show_copyright = False

myst_heading_anchors = 3
myst_fence_as_directive = ["mermaid"]

default_role = "code"  # docstrings quote names as Markdown does
autodoc_default_options = {"members": True, "imported-members": True, "show-inheritance": True}
autodoc_inherit_docstrings = False
autodoc_member_order = "bysource"
autodoc_typehints = "none"
napoleon_use_ivar = True
