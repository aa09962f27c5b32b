"""Montgomery multiplication in x86-64 assembly, unrolled for each number of limbs.

MULX leaves the flags alone, and ADCX and ADOX each carry through a flag of their own, so the low
and the high halves of a row of products are summed in one pass. No compiler emits that.
host/src/field/montgomery.hpp states the bounds and holds the portable twin.
"""

from collections.abc import Iterable, Iterator

MAX_LIMBS_IN_REGISTERS = 6
"""At this size the accumulator, two product halves, RDX and three pointers take 13 registers."""

CLEAR_FLAGS = "xor %k[lo], %k[lo]"


def _row_in_registers(factor: str, total: list[str]) -> Iterator[str]:
    """total += RDX * factor, where the last limb of total takes the carries."""
    yield CLEAR_FLAGS
    for j in range(len(total) - 1):
        yield f"mulx {8 * j}(%[{factor}]), %[lo], %[hi]"
        yield f"adox %[lo], %[{total[j]}]"
        yield f"adcx %[hi], %[{total[j + 1]}]"
    yield "mov $0, %k[lo]"
    yield f"adox %[lo], %[{total[-1]}]"


def _load(factor: str, limb: int) -> list[str]:
    """RDX = a limb of a factor whose address may be in memory, for want of registers."""
    return [f"mov %[{factor}], %%rdx", f"mov {8 * limb}(%%rdx), %%rdx"]


def _in_registers(limbs: int, is_dot: bool = False) -> str:
    names = [f"t{j}" for j in range(limbs + 1)]
    total = names
    code = [*_load("b", 0), "mulx (%[a]), %[t0], %[t1]"]
    for j in range(1, limbs):
        code += [f"mulx {8 * j}(%[a]), %[lo], %[t{j + 1}]"]
        code += [f"{'add' if j == 1 else 'adc'} %[lo], %[t{j}]"]
    code += [f"adc $0, %[t{limbs}]"]
    for i in range(limbs):
        if i > 0:
            code += [*_load("b", i), *_row_in_registers("a", total)]
        if is_dot:
            code += [*_load("d", i), *_row_in_registers("c", total)]
        code += [f"mov %[{total[0]}], %%rdx", f"imul {8 * limbs}(%[p]), %%rdx"]
        code += _row_in_registers("p", total)
        total = [*total[1:], total[0]]  # the lowest limb is now zero, and becomes the highest
    factors = {"a": "r", "b": "m", "c": "r", "d": "m"} if is_dot else {"a": "r", "b": "r"}
    return _function(limbs, factors, code, names, total[:limbs])


def _row_in_memory(factor: str, limbs: int, shift: int) -> Iterator[str]:
    """total = (total + RDX * factor) >> 64 shift, leaving the limb above the factor's in `hi`."""
    yield CLEAR_FLAGS
    for j in range(limbs):
        high, previous = ("hi", "carry") if (limbs - j) % 2 else ("carry", "hi")
        yield f"mulx {8 * j}(%[{factor}]), %[lo], %[{high}]"
        yield f"adox {8 * j}(%[t]), %[lo]"
        if j > 0:
            yield f"adcx %[{previous}], %[lo]"
        if j >= shift:
            yield f"mov %[lo], {8 * (j - shift)}(%[t])"
    yield from ("mov $0, %k[lo]", "adox %[lo], %[hi]", "adcx %[lo], %[hi]")


def _in_memory(limbs: int) -> str:
    code = ["xor %k[i], %k[i]", "1: mov (%[b],%[i],8), %%rdx", *_row_in_memory("a", limbs, 0)]
    code += ["mov %[hi], %[top]", "mov (%[t]), %%rdx", f"imul {8 * limbs}(%[p]), %%rdx"]
    code += [*_row_in_memory("p", limbs, 1), "add %[top], %[hi]"]
    code += [f"mov %[hi], {8 * (limbs - 1)}(%[t])", "inc %[i]", f"cmp ${limbs}, %[i]", "jne 1b"]
    results = [f"t[{j}]" for j in range(limbs)]
    return _function(limbs, {"a": "r", "b": "r"}, code, ["carry", "top", "i"], results)


def _function(
    limbs: int, factors: dict[str, str], code: list[str], scratch: list[str], results: list[str]
) -> str:
    """The C++ function around the assembly `code`. `factors` has each address's asm constraint."""
    registers = ["lo", "hi", *scratch]
    value = f"Limbs<{limbs}>"
    parameters = "".join(f"const {value}& {name}, " for name in factors)
    setup = "".join(f"  const Limb* {name}_limbs = {name}.data();\n" for name in factors)
    inputs = "".join(f'[{name}] "{kind}"({name}_limbs), ' for name, kind in factors.items())
    if limbs > MAX_LIMBS_IN_REGISTERS:
        setup += f"  {value} t{{}};\n"
        inputs += '[t] "r"(&t), '
    text = "\n".join(f'      "{line}\\n"' for line in code)
    outputs = ", ".join(f'[{name}] "=&r"({name})' for name in registers)
    stores = "\n".join(f"  out[{j}] = {result};" for j, result in enumerate(results))
    return f"""
[[gnu::always_inline]] inline void {"dot" if "d" in factors else "multiply"}_adx(
    {value}& out, {parameters}const Modulus<{limbs}>& p) {{
{setup}  Limb {", ".join(registers)};
  asm volatile(
{text}
      : {outputs}
      : {inputs}[p] "r"(&p)
      : "rdx", "cc", "memory");
{stores}
}}
"""


def functions(sizes: Iterable[int], dot_sizes: Iterable[int]) -> str:
    """Overloads of multiply_adx(), and of dot_adx() for a b + c d, by the number of limbs."""
    products = (
        (_in_registers if limbs <= MAX_LIMBS_IN_REGISTERS else _in_memory)(limbs)
        for limbs in sorted(set(sizes))
    )
    dots = (_in_registers(limbs, is_dot=True) for limbs in sorted(set(dot_sizes)))
    return "".join([*products, *dots])
