"""Finding a backbone's weights. Once they are on this machine, nothing here goes online."""

from pathlib import Path

from ..workspace.errors import InputError, suggest

FILE = "model.safetensors"
BUNDLED = Path("backbones")  # where an export keeps its own


def weights_file(name: str) -> Path:
    if (bundled := BUNDLED / f"{name}.safetensors").is_file():
        return bundled
    from huggingface_hub import try_to_load_from_cache

    # Most backbones are named as their repository is, which saves the seconds of importing timm.
    if name.replace(".", "").replace("_", "").isalnum():
        cached = try_to_load_from_cache(f"timm/{name}", FILE)
        if isinstance(cached, str):
            return Path(cached)
    return _download(name)


def revision(name: str) -> str:
    """The commit of the weights' repository, which names their folder in the cache."""
    return weights_file(name).parent.name


def check_known(name: str) -> None:
    import timm

    known = timm.list_pretrained() + timm.list_models()
    if name not in known:
        raise InputError(f"timm has no backbone '{name}'. {suggest(name, known)}")


def _download(name: str) -> Path:
    import timm
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    check_known(name)
    repository = getattr(timm.get_pretrained_cfg(name), "hf_hub_id", None)
    if not repository:
        raise InputError(f"timm has no weights for '{name}'. Choose one of timm.list_pretrained().")
    if isinstance(cached := try_to_load_from_cache(repository, FILE), str):
        return Path(cached)
    print(f"Downloading {repository} from huggingface.co, once.", flush=True)
    try:
        return Path(hf_hub_download(repository, FILE))
    except Exception as error:  # the client's errors have no common base
        raise InputError(
            f"The weights of '{name}' are not on this machine, and downloading them from "
            f"huggingface.co failed ({type(error).__name__}). Go online and run this again, "
            "or set HF_HOME to a cache that has them."
        ) from None
