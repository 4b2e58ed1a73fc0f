"""Print, as JSON, the arguments, and their kinds, of each function and class that a module of distbias defines."""

import importlib
import inspect
import json
import pkgutil

import distbias

surface = {}
for found in pkgutil.walk_packages(distbias.__path__, "distbias."):
    if "._" in found.name or found.name.startswith("distbias.data.tables."):  # private; the reader's steps
        continue
    surface[found.name] = {
        name: {key: each.kind for key, each in inspect.signature(value).parameters.items()}
        for name, value in vars(importlib.import_module(found.name)).items()
        if not name.startswith("_")
        and (inspect.isfunction(value) or (inspect.isclass(value) and not issubclass(value, Exception)))
        and value.__module__ == found.name
    }
print(json.dumps(surface))
