"""Runs one thread of a straight-line PTX kernel, with the single carry flag that the ISA defines.

It knows the instructions that nvcc emits for the field arithmetic, and refuses any other.
"""

import re

WORD = 2**32

ARITHMETIC = {
    "mov": lambda a: a,
    "neg": lambda a: -a,
    "shl": lambda a, b: a << b,
    "and": lambda a, b: a & b,
    "add": lambda a, b: a + b,
    "sub": lambda a, b: a - b,
    "mul.lo": lambda a, b: a * b,
    "mad.lo": lambda a, b, c: a * b % WORD + c,
    "mad.hi": lambda a, b, c: a * b // WORD + c,
}
WITH_CARRY = {"addc": ("add", 1), "subc": ("sub", -1)}
WITH_CARRY |= {"madc.lo": ("mad.lo", 1), "madc.hi": ("mad.hi", 1)}


class Kernel:
    """kernel(input, output), whose two parameters point to arrays of 32-bit words."""

    def __init__(self, text):
        text = re.sub(r"//.*", "", text)
        body = text[text.index("{", text.index(".entry")) + 1 : text.rindex("ret;")]
        lines = (line.split(None, 1) for line in body.split(";") if line.strip())
        self.program = [
            (opcode, re.findall(r"[-%\w]+", operands))
            for opcode, operands in lines
            if opcode != ".reg"
        ]

    def __call__(self, words):
        output, carry = {}, None
        registers = {"field_ops_param_0": words, "field_ops_param_1": output}
        for opcode, operands in self.program:
            if opcode.startswith(("ld.param", "cvta")):
                registers[operands[0]] = registers[operands[1]]
            elif opcode.startswith("ld.const"):
                assert "kHiddenOnes" in operands[1]
                registers[operands[0]] = WORD - 1
            elif opcode.startswith("ld.global"):
                array, first, names = _access(registers, operands)
                registers |= {name: array[first + i] for i, name in enumerate(names)}
            elif opcode.startswith("st.global"):
                array, first, names = _access(registers, operands)
                array.update({first + i: registers[name] for i, name in enumerate(names)})
            else:
                name, sets_carry = re.fullmatch(r"(.+?)(\.cc)?\.[usb]32", opcode).groups()
                name, sign = WITH_CARRY.get(name, (name, 0))
                values = (registers[x] if x[0] == "%" else int(x, 0) % WORD for x in operands[1:])
                result = ARITHMETIC[name](*values) + (sign * carry if sign else 0)
                registers[operands[0]] = result % WORD
                if sets_carry:
                    carry = int(not 0 <= result < WORD)
        return [output[i] for i in range(len(output))]


def _access(registers, operands):
    """The array of a load or a store, its first word there, and its 32-bit registers."""
    (base,) = (x for x in operands if x.startswith("%rd"))
    offset = sum(int(x) for x in operands if x.isdigit())
    return registers[base], offset // 4, [x for x in operands if re.fullmatch(r"%r\d+", x)]
