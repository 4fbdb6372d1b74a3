"""The short text beside each view of the sampling page."""

SAMPLING = {
    "hold": r"""
**Stop cooling, and annealing is MCMC**: Markov chain Monte Carlo, a random walk that samples a
distribution. At a fixed $T$, the walker's share of time near $x$ settles to

$\pi(x) = \dfrac{1}{Z}\, e^{-f(x)/T}$

$Z$ makes the shares add up to 1. This, the Metropolis algorithm, only uses ratios of $\pi$, so it
never needs $Z$.

**Drag $T$.** Hot, $\pi$ is nearly flat. Cold, it is a spike on the minimum, and the chain takes
far longer to cross a ridge.

Below: what the samples are worth. **Try other step widths**, at the foot, shows how the width
changes that.
""",
    "crowd": r"""
**Cooling squeezes the distribution** $e^{-f/T}$ onto the minimum.

A crowd that cools slowly keeps up with it, so its mean energy follows

$\langle f \rangle_T = \displaystyle\int f(x)\, \pi_T(x)\, dx$

Crossing a ridge of height $h$ takes about $e^{h/T}$ steps. Once that is longer than an epoch, the
crowd falls behind, and each walker is stranded in the well where it happens to be.
""",
    "density": r"""
**Any density is a landscape.** Put

$f(x) = -\ln p(x)$

and $e^{-f/T}$ at $T = 1$ is $p$ itself. A move is then accepted with probability

$\min\left(1, \dfrac{p(x')}{p(x)}\right)$

so $p$ need not integrate to 1. That is why statisticians use it for posteriors. Where $p$ is 0,
$f$ is an infinite wall.
""",
    "rules": r"""
**Why it works.** A symmetric proposal $q$ and the acceptance rule together give *detailed
balance*:

$\pi(i) P(i,j) = \pi(j) P(j,i)$

That is enough, though not necessary, for $\pi$ to stay put. The chain must also be able to reach
every state.

A lopsided $q$ breaks the balance. Hastings' correction restores it:

$\alpha = \min\left(1, \dfrac{\pi(j)\, q(j,i)}{\pi(i)\, q(i,j)}\right)$

Below: the same rule on a ring of six states.
""",
}
