"""The real `GRPOTrainer`, on a small random model whose replies are scripted. It needs `trl`."""

import json

import pytest
from support.common import world_named

from alienbench import Curriculum
from alienbench.adapters.trl import environment_factory

trl = pytest.importorskip("trl")
torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
datasets, tokenizers = pytest.importorskip("datasets"), pytest.importorskip("tokenizers")

END = "<|im_end|>"
NAMES = [f"aliencode-{s}:{n}" for s in ("tiny-train", "easy-train", "tiny-test") for n in (1, 2)]


@pytest.fixture(autouse=True)
def no_telemetry(monkeypatch):
    monkeypatch.setenv("CI", "1")
    monkeypatch.setenv("TRL_EXPERIMENTAL_SILENCE", "1")


def small_tokenizer():
    vocabulary = tokenizers.ByteLevelBPETokenizer()
    vocabulary.train_from_iterator([world_named(NAMES[0]).manual], special_tokens=[END])
    return transformers.PreTrainedTokenizerFast(
        tokenizer_object=vocabulary._tokenizer,
        eos_token=END,
        pad_token=END,
        chat_template=trl.chat_template_utils.qwen2_5_chat_template,
    )


def call(name, **arguments):
    return f"<tool_call>\n{json.dumps({'name': name, 'arguments': arguments})}\n</tool_call>"


def next_reply(text):
    """Probe over the budget, try what is no tool, and give every task its reference."""
    latest = text.rpartition("<|im_start|>user")[2]
    if "Round 1 of 1" in latest:
        return call("run_aliencode", code="EMIT(1)") * 3 + call("get_reward") + call("end_round")
    tasks = (task for name in NAMES for task in world_named(name).tasks if task.prompt in latest)
    return next((call("answer", reply=f"```\n{task.reference}\n```") for task in tasks), "Done.")


class Scripted(trl.GRPOTrainer):
    def _generate_single_turn(self, prompt_ids, images, num_generations):
        replies = [next_reply(self.processing_class.decode(ids)) for ids in prompt_ids]
        if num_generations > 1:  # the first turn, in which one of each group gives up
            replies[::num_generations] = ["I give up."] * (len(replies) // num_generations)
        return [self.processing_class.encode(reply + END) for reply in replies], None, None


def trainer_for(worlds, folder, seen, **options):
    def watch(environments, completions, **columns):
        seen.extend(
            (e.world_name, e.info, c) for e, c in zip(environments, completions, strict=True)
        )
        return [0.0] * len(environments)

    tokenizer = small_tokenizer()
    size = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    config = transformers.LlamaConfig(
        vocab_size=len(tokenizer), num_hidden_layers=1, max_position_embeddings=16384, **size
    )
    rows = [{"prompt": [{"role": "user", "content": ""}], "seed": seed} for seed in (1, 2)]
    settings = {"num_generations": 2, "per_device_train_batch_size": 2, "max_steps": 2}
    settings |= {"use_cpu": True, "bf16": False, "shuffle_dataset": False, "logging_steps": 1}
    return Scripted(
        transformers.LlamaForCausalLM(config),
        reward_funcs=watch,
        args=trl.GRPOConfig(str(folder), save_strategy="no", **settings, **options),
        train_dataset=datasets.Dataset.from_list(rows),
        eval_dataset=datasets.Dataset.from_list([rows[0] | {"world": "aliencode-tiny-test"}]),
        processing_class=tokenizer,
        environment_factory=environment_factory(worlds, rounds=1, probes=2, tasks=2),
    )


def test_it_trains_climbs_a_curriculum_and_evaluates_on_the_test_split(tmp_path):
    curriculum = Curriculum("aliencode-tiny-train", tmp_path / "c.db", "easy", 0.4, window=1)
    trainer = trainer_for(curriculum, tmp_path, seen := [], max_completion_length=4096)
    before = trainer.model.lm_head.weight.clone()
    trainer.train()

    assert not torch.equal(before, trainer.model.lm_head.weight)
    assert [step["rewards/AlienBench/mean"] for step in trainer.state.log_history[:2]] == [0.5] * 2
    assert trainer.evaluate()["eval_reward"] == 0.5
    assert [(name, info["probes"], info["score"]) for name, info, _ in seen] == [
        (f"aliencode-{name}", *played)
        for name in ("tiny-train:1", "easy-train:2", "tiny-test:1")
        for played in ((0, 0), (2, 1))
    ]
    results = [message["content"] for message in seen[1][2] if message["role"] == "tool"]
    assert results[2].startswith("Not run: this round has no probes left")
    assert "Tool get_reward not found" in results[3]


@pytest.mark.parametrize(
    ("length", "turns", "reward"), [(512, None, 0), (4096, 2, 0.25), (4096, 3, 0.5)]
)
def test_tasks_that_a_limit_cuts_off_count_as_wrong(length, turns, reward, tmp_path):
    limits = {"max_completion_length": length, "max_tool_calling_iterations": turns}
    trainer = trainer_for("aliencode-tiny-train", tmp_path, [], **limits)
    assert trainer.evaluate()["eval_reward"] == reward
