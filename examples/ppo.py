"""PPO on the batched NetHackScore. It prints its learning curve as CSV.

pip install torch
python examples/ppo.py [STEPS]
"""

import sys
import time

import gymnasium
import numpy as np
import torch
from nle import nethack
from torch import nn

GAMES, ROLLOUT, MINIBATCHES, EPOCHS = 64, 64, 4, 2
DISCOUNT, LAMBDA, CLIP, ENTROPY = 0.99, 0.95, 0.2, 0.01
VIEW, RIM = 9, 4  # the policy sees a square around the hero
REPORT_EVERY = 64  # rollouts


class Policy(nn.Module):
    def __init__(self, actions: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Embedding(nethack.MAX_GLYPH + 1, 8),
            nn.Flatten(),
            nn.Linear(VIEW * VIEW * 8, 128),
            nn.ReLU(),
            nn.Linear(128, actions + 1),
        )

    def forward(self, views: torch.Tensor) -> tuple[torch.distributions.Categorical, torch.Tensor]:
        out = self.layers(views)
        moves = torch.distributions.Categorical(logits=out[:, 1:], validate_args=False)
        return moves, out[:, 0]


def views_of(seen: dict[str, np.ndarray]) -> torch.Tensor:
    rims = ((0, 0), (RIM, RIM), (RIM, RIM))
    padded = np.pad(seen["glyphs"], rims, constant_values=nethack.GLYPH_CMAP_OFF)
    squares = np.lib.stride_tricks.sliding_window_view(padded, (VIEW, VIEW), axis=(1, 2))
    x, y = seen["blstats"][:, :2].T
    return torch.from_numpy(squares[np.arange(GAMES), y, x].reshape(GAMES, -1)).int()


def learn(
    policy: Policy, optimizer: torch.optim.Optimizer, steps: list, last: torch.Tensor
) -> None:
    views, actions, chances, values, rewards, going = map(torch.stack, zip(*steps, strict=True))
    advantages, carried = torch.zeros_like(rewards), torch.zeros(GAMES)
    for at in reversed(range(ROLLOUT)):
        surprise = rewards[at] + DISCOUNT * going[at] * last - values[at]
        advantages[at] = carried = surprise + DISCOUNT * LAMBDA * going[at] * carried
        last = values[at]
    batch = [each.flatten(0, 1) for each in (views, actions, chances, advantages, values)]
    for _ in range(EPOCHS):
        for part in torch.randperm(GAMES * ROLLOUT).chunk(MINIBATCHES):
            view, action, chance, advantage, value_then = (each[part] for each in batch)
            moves, value = policy(view)
            ratio = (moves.log_prob(action) - chance).exp()
            scaled = (advantage - advantage.mean()) / (advantage.std() + 1e-8)
            gain = torch.min(ratio * scaled, ratio.clamp(1 - CLIP, 1 + CLIP) * scaled).mean()
            error = (value - value_then - advantage).square().mean()
            optimizer.zero_grad()
            (0.5 * error - gain - ENTROPY * moves.entropy().mean()).backward()
            nn.utils.clip_grad_norm_(policy.parameters(), 0.5)
            optimizer.step()


def main(total_steps: int) -> None:
    envs = gymnasium.make_vec(
        "savescum.env:savescum/NetHackScore-v0",
        num_envs=GAMES,
        vectorization_mode="vector_entry_point",
        autoreset_mode="SameStep",
        observation_keys=("glyphs", "blstats"),
        max_episode_steps=1000,
    )
    torch.manual_seed(0)
    torch.set_num_threads(1)
    policy = Policy(int(envs.single_action_space.n))
    optimizer = torch.optim.Adam(policy.parameters(), 1e-3)
    views = views_of(envs.reset(seed=0)[0])
    returns, finished, began = np.zeros(GAMES), [], time.monotonic()
    print("steps,seconds,episodes,mean_return")
    for rollout in range(1, total_steps // (GAMES * ROLLOUT) + 1):
        steps = []
        for _ in range(ROLLOUT):
            with torch.no_grad():
                moves, values = policy(views)
                actions = moves.sample()
            seen, rewards, terminated, truncated, _ = envs.step(actions.numpy())
            ended = terminated | truncated
            results = torch.tensor(np.array([np.tanh(rewards / 10), ~ended]), dtype=torch.float32)
            steps.append((views, actions, moves.log_prob(actions), values, *results))
            views, returns = views_of(seen), returns + rewards
            finished += returns[ended].tolist()
            returns[ended] = 0
        learn(policy, optimizer, steps, policy(views)[1].detach())
        if rollout % REPORT_EVERY == 0:
            facts = rollout * GAMES * ROLLOUT, round(time.monotonic() - began), len(finished)
            print(*facts, f"{np.mean(finished):.1f}", sep=",", flush=True)
            finished = []
    envs.close()


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 2_100_000)
