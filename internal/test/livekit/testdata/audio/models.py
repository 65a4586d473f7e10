"""Downloads the voices and the speech recogniser of the audio test into the folder given."""

import json
import shutil
import sys
from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import WhisperSpec
from huggingface_hub import hf_hub_download, snapshot_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer

VOICES = ("rhasspy/piper-voices", "787e2bde51f316fdd6727dbe37b765f37c766413")
WHISPER = ("openai/whisper-base", "e37978b90ca9030d5170a5c07aadb050351a65bb")


def fetch_voice(name: str, to: Path) -> None:
    repository, revision = VOICES
    for suffix in (".onnx", ".onnx.json"):
        path = f"en/en_US/{name}/medium/en_US-{name}-medium{suffix}"
        shutil.copyfile(hf_hub_download(repository, path, revision=revision), f"{to}{suffix}")


class Weights:
    """Copies Whisper's weights to CTranslate2's layers. Its own converter would need torch."""

    def __init__(self, file: Path) -> None:
        self.all = {name.removeprefix("model."): value for name, value in load_file(file).items()}

    def linear(self, layer: Any, *names: str) -> None:
        """Fill a layer with one or more of Whisper's, side by side. A key has no bias."""
        weights = [self.all[f"{name}.weight"] for name in names]
        zeros = np.zeros(len(weights[0]), np.float32)
        layer.weight = np.concatenate(weights)
        layer.bias = np.concatenate([self.all.get(f"{name}.bias", zeros) for name in names])

    def norm(self, layer: Any, name: str) -> None:
        layer.gamma, layer.beta = self.all[f"{name}.weight"], self.all[f"{name}.bias"]

    def attention(self, layer: Any, name: str, *groups: str) -> None:
        self.norm(layer.layer_norm, f"{name}_layer_norm")
        for linear, parts in zip(layer.linear[:-1], groups, strict=True):
            self.linear(linear, *(f"{name}.{part}_proj" for part in parts))
        self.linear(layer.linear[-1], f"{name}.out_proj")

    def stack(self, stack: Any, name: str) -> None:
        stack.position_encodings.encodings = self.all[f"{name}.embed_positions.weight"]
        self.norm(stack.layer_norm, f"{name}.layer_norm")
        for i, layer in enumerate(stack.layer):
            prefix = f"{name}.layers.{i}"
            self.attention(layer.self_attention, f"{prefix}.self_attn", "qkv")
            if name == "decoder":
                self.attention(layer.attention, f"{prefix}.encoder_attn", "q", "kv")
            self.norm(layer.ffn.layer_norm, f"{prefix}.final_layer_norm")
            self.linear(layer.ffn.linear_0, f"{prefix}.fc1")
            self.linear(layer.ffn.linear_1, f"{prefix}.fc2")


def fetch_whisper(to: Path) -> None:
    repository, revision = WHISPER
    files = ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"]
    source = Path(snapshot_download(repository, revision=revision, allow_patterns=files))
    sizes, generation = (json.loads((source / name).read_bytes()) for name in files[:2])
    spec = WhisperSpec(
        sizes["encoder_layers"],
        sizes["encoder_attention_heads"],
        sizes["decoder_layers"],
        sizes["decoder_attention_heads"],
    )
    weights = Weights(source / "model.safetensors")
    weights.linear(spec.encoder.conv1, "encoder.conv1")
    weights.linear(spec.encoder.conv2, "encoder.conv2")
    weights.stack(spec.encoder, "encoder")
    weights.stack(spec.decoder, "decoder")
    tokens = weights.all["decoder.embed_tokens.weight"]
    spec.decoder.embeddings.weight = spec.decoder.projection.weight = tokens

    tokenizer = Tokenizer.from_file(str(source / "tokenizer.json"))
    spec.register_vocabulary([tokenizer.id_to_token(i) for i in range(sizes["vocab_size"])])
    spec.config.suppress_ids = generation["suppress_tokens"]
    spec.config.suppress_ids_begin = generation["begin_suppress_tokens"]
    spec.config.lang_ids = sorted(generation["lang_to_id"].values())
    spec.config.alignment_heads = generation["alignment_heads"]
    spec.validate()
    spec.optimize(quantization="int8")
    to.mkdir()
    spec.save(str(to))
    shutil.copyfile(source / "tokenizer.json", to / "tokenizer.json")


def main(folder: Path) -> None:
    partial = folder.with_name(folder.name + ".partial")  # so that the folder is whole if it exists
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    fetch_voice("ljspeech", partial / "agent")
    fetch_voice("john", partial / "caller")
    fetch_whisper(partial / "whisper")
    partial.rename(folder)


main(Path(sys.argv[1]))
