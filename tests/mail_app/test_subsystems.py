import pytest

from mail_app.maintainers.subsystems import SubsystemIndex, parse_maintainers
from nexus_site.lib.errors import InvalidInput


def index_of(*lines):
    subsystems, problems = parse_maintainers("\n".join(["ONE", *lines]))
    return SubsystemIndex(subsystems), problems


@pytest.mark.parametrize(
    ("lines", "covered", "left"),
    [
        (["F:\tnet/"], ["net/a.c", "net/ipv6/a.c"], ["drivers/net/a.c", "network.c"]),
        (["F: net/*"], ["net/a.c"], ["net/ipv6/a.c"]),
        (["F: net"], ["net/ipv6/a.c"], ["network/a.c"]),
        (["F: */net/*"], ["drivers/net/a.c"], ["net/a.c", "a/b/net/a.c"]),
        (["F: arch/*/kvm/"], ["arch/arm/kvm/hyp/a.c"], ["arch/arm/a.c"]),
        (["F: fs/**/*foo*.c"], ["fs/a/b/myfoo.c"], ["fs/a/b/bar.c"]),
        (["F: lib/x?.[ch]"], ["lib/x1.c", "lib/x2.h"], ["lib/x.c", "lib/x1.o", "lib/x1_c"]),
        (["F: boot/*.dts"], ["boot/a.dts", "boot/a.dtsi"], ["boot/a/b.dts"]),
        (["F: net/", "X: net/ipv6/"], ["net/a.c"], ["net/ipv6/a.c"]),
        (["N: [^a-z]tegra", "X: doc/"], ["arm/mach-tegra/a.c"], ["integrator.c", "doc/tegra"]),
        ([r"N: \b(?i:ab | cd)\d"], ["x/AB1.c", "cd2"], ["xab1"]),
        (["K: net", "L: net@example.org"], [], ["net"]),
    ],
)
def test_patterns_cover_the_paths_that_they_say(lines, covered, left):
    index, _ = index_of(*lines)

    assert [path for path in covered + left if index.names_for([path])] == covered


def test_the_legend_is_no_subsystem_and_the_rest_comes_last():
    subsystems, _ = parse_maintainers(
        "Maintainers\n===========\n\n\tF: *Files*, such as\n\t   F:\tnet/\n\nList\n----\n\n"
        "THE REST\nF:\t*\nF:\t*/\n\nZEBRA\r\n# Sorted.\r\nM:\tAnn <ann@example.org>\r\nF:\tnet/\r\n"
    )

    assert SubsystemIndex(subsystems).names_for(["net/a.c"]) == ("ZEBRA", "THE REST")
    assert subsystems[1].people("M") == [("Ann", "ann@example.org")]


def test_no_pattern_can_make_matching_backtrack():
    index, problems = index_of("N: (a+)+$", "N: (", r"N: (a)\1", f"F: {'*a' * 40}b")

    assert (index.names_for(["a" * 300 + "!"]), len(problems)) == ((), 2)


def test_too_many_expressions_are_refused():
    with pytest.raises(InvalidInput, match="at most 1,000"):
        index_of(*["N: a"] * 1001)
