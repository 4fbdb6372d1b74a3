"""The words of each view of the sampling page: a few beside the charts, and more at the foot."""

INVITATIONS = {
    "hold": "**Stop cooling, and annealing is a sampler.** Drag T and watch the histogram.",
    "crowd": "**Can a crowd keep up as it cools?** Press Cool slowly, and then Quench.",
    "density": "**The same walk samples any density.** Type your own, in one or two variables.",
    "rules": "**An unfair proposal gives wrong samples.** Scroll down to see why, on a ring.",
}

EXPLANATIONS = {
    "hold": r"""
**Stop cooling, and annealing is MCMC.** Markov chain Monte Carlo is a random walk, called a chain,
whose visits are samples from a distribution. At a fixed $T$, the share of time that the walker
spends near $x$ settles to the target

$\pi(x) = \dfrac{1}{Z}\, e^{-f(x)/T}$

where $Z$ makes the shares add up to 1. The Metropolis rule uses only ratios of $\pi$, so it never
needs $Z$.

**Drag $T$.** When it is hot, $\pi$ is nearly flat. When it is cold, $\pi$ is a spike on the
minimum, and the chain takes far longer to cross a ridge.
""",
    "crowd": r"""
**Cooling squeezes the distribution** $e^{-f/T}$ onto the minimum. A crowd whose walkers are spread
as that distribution says is *in equilibrium*, and its mean energy is

$\langle f \rangle_T = \displaystyle\int f(x)\, \pi_T(x)\, dx$

With short steps, crossing a ridge of height $h$ takes roughly $e^{h/T}$ tries. Once that is much
longer than an epoch, the crowd falls behind, and each walker is stranded in the well where it
happens to be.
""",
    "density": r"""
**Any density is a landscape.** If we choose

$f(x) = -\ln p(x)$

then $e^{-f/T}$ at $T = 1$ is $p$ itself. A move from $x$ to $x'$ is accepted with probability

$\min\left(1, \dfrac{p(x')}{p(x)}\right)$

so $p$ need not integrate to 1. That is why statisticians use this method for posteriors. Where $p$
is 0, $f$ is a wall that the chain never enters.
""",
    "rules": r"""
**Why it works.** Write $q(i,j)$ for the chance of proposing state $j$ from state $i$, and $P(i,j)$
for the chance of moving there. If $q$ is symmetric, the acceptance rule gives *detailed balance*,
which means that equal amounts of the target $\pi$ flow each way:

$\pi(i) P(i,j) = \pi(j) P(j,i)$

That is enough, though not necessary, to keep $\pi$ as it is. The chain must also be able to reach
every state.

A lopsided $q$ breaks the balance, and Hastings' correction restores it:

$\alpha = \min\left(1, \dfrac{\pi(j)\, q(j,i)}{\pi(i)\, q(i,j)}\right)$

The arrows on the ring above are these flows.
""",
}
