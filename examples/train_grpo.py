"""Train a chat model on AlienLogic with TRL's GRPO. The defaults are small enough for a CPU.

The default model has never called a tool, so all its rewards would be 0, and GRPO would have
nothing to compare. A supervised warm-up shows it the calls, and how to decline, but no rule.
"""

import argparse
from pathlib import Path

import torch
from datasets import Dataset
from transformers import AutoModelForCausalLM, AutoTokenizer
from trl import GRPOConfig, GRPOTrainer, SFTConfig, SFTTrainer
from trl.chat_template_utils import qwen2_5_chat_template, supports_tool_calling

from alienbench import Curriculum
from alienbench.adapters.trl import environment_factory

SERIES = "alienlogic-tiny-train"
ROUNDS, PROBES, TASKS = 1, 1, 3
BUDGET = {"rounds": ROUNDS, "probes": PROBES, "tasks": TASKS}
GROUP = 4
PROBE = "PROOF\npremises: AND(p, q)\ngoal: p\n1. AND(p, q) [premise]\n2. p [AND_E1 1]\nEND"


def demonstration(seed, tokenizer):
    """Return the tokens of an episode that probes once, and then declines every task."""
    environment = environment_factory(SERIES, **BUDGET)()
    messages = [{"role": "user", "content": environment.reset(seed=seed)}]
    tools = [environment.answer, environment.check_proof, environment.end_round]

    def tokens(**options):
        return tokenizer.apply_chat_template(messages, tools=tools, return_dict=False, **options)

    calls = [("check_proof", {"proof": PROBE}), ("end_round", {})]
    calls += [("answer", {"reply": "ANSWER: UNPROVABLE"})] * TASKS
    labels = []
    for name, arguments in calls:
        shown = len(tokens(add_generation_prompt=True))
        call = {"type": "function", "function": {"name": name, "arguments": arguments}}
        messages.append({"role": "assistant", "content": "", "tool_calls": [call]})
        ids = tokens()
        labels += [-100] * (shown - len(labels)) + ids[shown:]  # only its own turns are learned
        result = getattr(environment, name)(**arguments)
        messages.append({"role": "tool", "name": name, "content": result})
    return {"input_ids": ids, "labels": labels}


def progress(environments, log_metric, **columns):
    """Log the floor and the probes. TRL lets only a reward function log, so this one adds 0."""
    for environment in environments:
        for key in ("floor", "probes"):
            log_metric(key, environment.info[key])
    return [0.0] * len(environments)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="HuggingFaceTB/SmolLM2-135M-Instruct")
    parser.add_argument("--warm-up", type=int, default=8, help="supervised steps")
    parser.add_argument("--steps", type=int, default=6, help="steps of GRPO")
    parser.add_argument("--out", type=Path, default=Path("runs/grpo"))
    options = parser.parse_args()

    model = AutoModelForCausalLM.from_pretrained(options.model, dtype=torch.float32)
    tokenizer = AutoTokenizer.from_pretrained(options.model)
    if not supports_tool_calling(tokenizer):
        tokenizer.chat_template = qwen2_5_chat_template  # it has SmolLM2's special tokens
    common = {
        "output_dir": str(options.out),
        "per_device_train_batch_size": 1,
        "use_cpu": not torch.cuda.is_available(),
        "activation_checkpointing": False,
        "logging_steps": 1,
        "save_strategy": "no",
    }

    if options.warm_up:
        shown = Dataset.from_list([demonstration(n, tokenizer) for n in range(options.warm_up)])
        config = SFTConfig(num_train_epochs=1, learning_rate=2e-4, max_length=None, **common)
        SFTTrainer(model, config, train_dataset=shown, processing_class=tokenizer).train()

    seeds = range(options.warm_up, options.warm_up + options.steps)
    rows = [{"prompt": [{"role": "user", "content": ""}], "seed": seed} for seed in seeds]
    curriculum = Curriculum(SERIES, options.out / "curriculum.db")
    trainer = GRPOTrainer(
        model,
        reward_funcs=progress,
        args=GRPOConfig(
            max_steps=options.steps,
            learning_rate=1e-5,
            num_generations=GROUP,
            gradient_accumulation_steps=GROUP,
            max_completion_length=1024,
            max_tool_calling_iterations=ROUNDS * (PROBES + 1) + TASKS,
            **common,
        ),
        train_dataset=Dataset.from_list(rows),
        processing_class=tokenizer,
        environment_factory=environment_factory(curriculum, **BUDGET),
    )
    trainer.train()
    trainer.save_model()
    print(f"The curriculum is at the level {curriculum.level}. The model is in {options.out}.")


if __name__ == "__main__":
    main()
