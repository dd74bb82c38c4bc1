"""Write native/engine/nle_build/layout.h: where the fields of the game's structs lie.

    pip download --no-deps --no-binary nle nle==1.3.0 && tar xf nle-1.3.0.tar.gz
    python scripts/generate_layout.py nle-1.3.0 > native/engine/nle_build/layout.h

The wheel has no headers, so the offsets are measured by compiling against the source
distribution. The nle wheel must be installed: its `makedefs` writes the generated headers.
"""

import ctypes
import shutil
import subprocess
import sys
import tempfile
from importlib.metadata import distribution
from pathlib import Path

NLE = Path(str(distribution("nle").locate_file("nle")))

# prefix: (C type, integer members, pointer members, embedded structs and arrays)
STRUCTS = {
    "you": (
        "struct you",
        (
            "ux uy uz.dnum uz.dlevel ulevel uexp uhp uhpmax mh mhmax uen uenmax uac uhunger uluck "
            "moreluck umonnum umonster ulycn utrap uswallow uinwater ualign.type ualign.record "
            "ualignbase[1] uachieve.ascended uevent.invoked uevent.qexpelled uhave.amulet "
            "uhave.bell uhave.book uhave.menorah uroleplay.blind uroleplay.nudist "
            "uconduct.unvegetarian uconduct.unvegan uconduct.food uconduct.gnostic "
            "uconduct.weaphit uconduct.wishes "
            "uconduct.killer uconduct.literate uconduct.polypiles uconduct.polyselfs "
            "uconduct.wisharti"
        ),
        "ustuck usteed",
        "uprops weapon_skills",
    ),
    "prop": ("struct prop", "extrinsic blocked intrinsic", "", ""),
    "monst": (
        "struct monst",
        (
            "m_id m_lev malign mx my mhp mhpmax mtame mpeaceful msleeping mcanmove mfrozen "
            "mstrategy movement"
        ),
        "nmon data minvent mextra",
        "",
    ),
    "mextra": ("struct mextra", "", "edog", ""),
    "context": ("struct context_info", "ident next_attrib_check", "", ""),
    "permonst": ("struct permonst", "mflags1 mflags3", "mname", ""),
    "mvitals": ("struct mvitals", "born mvflags", "", ""),
    "obj": (
        "struct obj",
        (
            "o_id ox oy otyp owt quan spe oclass invlet oartifact cursed blessed lamplit unpaid "
            "owornmask"
        ),
        "nobj nexthere cobj",
        "",
    ),
    "objclass": ("struct objclass", "oc_descr_idx oc_name_known oc_class oc_subtyp", "", ""),
    "objdescr": ("struct objdescr", "", "oc_name oc_descr", ""),
    "trap": ("struct trap", "tx ty ttyp tseen", "ntrap", ""),
    "rm": ("struct rm", "typ flags horizontal lit roomno", "", ""),
    "room": ("struct mkroom", "rtype", "", ""),
    "level": (
        "dlevel_t",
        "flags.noteleport flags.hardfloor flags.is_maze_lev",
        "objlist buriedobjlist monlist",
        "locations objects monsters",
    ),
    "stairway": ("stairway", "sx sy up", "", ""),
    "coord": ("coord", "x y", "", ""),
    "dungeon": ("dungeon", "num_dunlevs depth_start", "", "dname"),
    "branch": ("branch", "end1.dnum end1.dlevel end2.dlevel", "", ""),
    "special": ("s_level", "dlevel.dnum dlevel.dlevel", "next", "proto"),
    "quest": ("struct q_score", "got_quest pissed_off leader_is_dead", "", ""),
    "role": ("struct Role", "ldrnum neminum", "", ""),
    "program": ("struct sinfo", "gameover panicking", "", ""),
    "flags": ("struct flag", "explore initrole initrace initgend initalign", "", ""),
    "iflags": ("struct instance_flags", "in_parse num_pad", "", "status_updates"),
    "windows": ("struct window_procs", "", "", "win_print_glyph win_curs win_putstr"),
    "window": ("struct WinDesc", "", "mlist", ""),
    "menu_item": ("tty_menu_item", "selector", "next", ""),
    "command": ("struct ext_func_tab", "key flags", "ef_txt", ""),
    "settings": (
        "nle_settings",
        "",
        "",
        (
            "hackdir options spawn_monsters initial_seeds.seeds initial_seeds.use_init_seeds "
            "initial_seeds.use_lgen_seed initial_seeds.lgen_seed initial_seeds.reseed "
            "fix_moon_phase time_seed time_seed_is_set"
        ),
    ),
    "obs": (
        "nle_obs",
        "in_normal_game how_done",
        "",
        (
            "action done glyphs blstats message program_state internal inv_strs "
            "screen_descriptions "
            "tty_chars tty_colors tty_cursor"
        ),
    ),
    "nle": ("nle_ctx_t", "", "generatorcontext vterminal outbuf_write_ptr", "outbuf"),
    "tmt_screen": ("TMTSCREEN", "", "lines", ""),
    "tmt_line": ("TMTLINE", "", "", "chars"),
    "tmt_char": ("TMTCHAR", "c", "", ""),
}
ATTRIBUTES = " ".join(
    f"{kind}.a[A_{name}]"
    for kind in ("acurr", "amax", "aexe", "abon", "atemp", "atime", "macurr", "mamax")
    for name in ("STR", "INT", "WIS", "DEX", "CON", "CHA")
)
# What a trace holds (dump.c), under these names. table: (C type, integer members)
TRACED = {
    "you": (
        "struct you",
        (
            "ux uy uz.dnum uz.dlevel uhp uhpmax uen uenmax uac ulevel ulevelmax uexp urexp uhunger "
            "uhs uluck moreluck ualign.type ualign.record ugangr ugifts ublessed ublesscnt "
            "umonnum mh mhmax mtimedone ulycn utrap utraptype uswallow uswldtim uinwater "
            "uundetected uinvulnerable ucreamed umconf usick_type usleep uhitinc udaminc "
            "uspellprot usptime uinvault ugallop udg_cnt umortality weapon_slots twoweap "
            "uevent.qcalled uevent.qexpelled uevent.qcompleted uevent.invoked uevent.udemigod "
            "uhave.amulet uhave.bell uhave.book uhave.menorah uhave.questart "
            "uconduct.unvegetarian uconduct.unvegan uconduct.food uconduct.gnostic "
            "uconduct.weaphit uconduct.killer uconduct.literate uconduct.polypiles "
            f"uconduct.polyselfs uconduct.wishes uconduct.wisharti {ATTRIBUTES}"
        ),
    ),
    "prop": ("struct prop", "intrinsic extrinsic blocked"),
    "skill": ("struct skills", "skill max_skill advance"),
    "spell": ("struct spell", "sp_id sp_lev sp_know"),
    "monst": (
        "struct monst",
        (
            "mnum mx my mhpmax mhp m_lev movement mspeed permspeed mtame mpeaceful malign mux muy "
            "msleeping mcanmove mfrozen mcansee mblinded mflee mfleetim mconf mstun mtrapped "
            "meating mspec_used mstrategy mtrapseen mlstmv mcan minvis perminvis mundetected "
            "m_ap_type mappearance cham female mrevived mcloned mavenge mleashed isshk ispriest "
            "isgd isminion iswiz wormno mextrinsics misc_worn_check weapon_check"
        ),
    ),
    "edog": (
        "struct edog",
        (
            "hungrytime apport droptime dropdist whistletime ogoal.x ogoal.y abuse revivals "
            "mhpmax_penalty killed_by_u"
        ),
    ),
    "obj": (
        "struct obj",
        (
            "otyp where ox oy quan spe blessed cursed oartifact owt invlet owornmask corpsenm age "
            "oeaten oeroded oeroded2 oerodeproof greased olocked obroken otrapped recharged "
            "lamplit timed unpaid no_charge known dknown bknown rknown"
        ),
    ),
    "trap": ("struct trap", "ttyp tseen once madeby_u dst.dnum dst.dlevel launch.x launch.y"),
    "mvitals": ("struct mvitals", "born died mvflags"),
    "objclass": ("struct objclass", "oc_descr_idx oc_name_known"),
}
CONSTANTS = (
    "COLNO ROWNO NUMMONS NUM_OBJECTS LAST_PROP MAX_TYPE TRAPNUM SHOPBASE ROOMOFFSET "
    "STONE TREE POOL DOOR D_CLOSED D_LOCKED D_ISOPEN W_NONDIGGABLE "
    "BOULDER MAGIC_PORTAL PM_DJINNI G_GENOD STRAT_WAITFORU A_CON "
    "TIMEOUT STONED SLIMED SICK STRANGLED VOMITING CONFUSION STUNNED BLINDED HALLUC GLIB "
    "FUMBLING WOUNDED_LEGS "
    "NROFARTIFACTS M3_COVETOUS M1_NOHEAD M1_AMORPHOUS M1_UNSOLID WAND_CLASS "
    "POTION_CLASS SCROLL_CLASS COIN_CLASS FOOD_CLASS WIZMODECMD P_NUM_SKILLS MAXSPELL "
    "MAXDUNGEON MAXLEVEL GLYPH_PET_OFF GLYPH_CMAP_OFF PM_ORACLE ASCENDED NLE_MESSAGE_SIZE "
    "NLE_BL_X NLE_BL_Y NLE_BL_SCORE NLE_BL_GOLD NLE_BL_EXP NLE_BL_TIME NLE_BL_DNUM NLE_BL_DLEVEL"
)

PROGRAM = r"""
#include "hack.h"
#include "func_tab.h"
#include "wintty.h"
#include "nletypes.h"
#include "tmt.h"
#undef printf
/* Bit-fields have no offsetof, so every integer is found by setting all of its bits. */
static void report(const char *name, const unsigned char *bytes, int size, int is_signed, int row) {
    int first = -1, count = 0;
    for (int bit = 0; bit < 8 * size; bit++)
        if (bytes[bit / 8] >> bit % 8 & 1 && !count++)
            first = bit;
    if (row)
        printf(" \\\n    {\"%s\", %d, %d, %d},", name, first, count, is_signed);
    else if (first % 8 || count % 8)
        printf("BITS(%s, %d, %d, %d)\n", name, first / 8, first % 8, count);
    else
        printf("NUMBER(%s, %d, %sint%d_t)\n", name, first / 8, is_signed ? "" : "u", count);
}
#define MEASURE(name, type, member, row) { static type it; it.member = -1; \
    report(name, (void *) &it, sizeof it, it.member < 0, row); }
#define NUMBER(name, type, member) MEASURE(name, type, member, 0)
#define ROW(type, member) MEASURE(#member, type, member, 1)
#define PLACE(kind, name, type, member) printf(kind "(%s, %zu)\n", name, offsetof(type, member));
#define CONSTANT(name, value) printf("#define %s %ld\n", name, (long) (value));
int main(void) {
"""


def statements() -> list[str]:
    lines = [f'CONSTANT("NH_{name}", {name})' for name in CONSTANTS.split()]
    for prefix, (kind, numbers, pointers, parts) in STRUCTS.items():
        lines.append(f'CONSTANT("{prefix.upper()}_SIZE", sizeof({kind}))')
        for macro, members in (
            ("NUMBER(", numbers),
            ('PLACE("POINTER", ', pointers),
            ('PLACE("PART", ', parts),
        ):
            for member in members.split():
                name = member.replace(".", "_").replace("[", "_").rstrip("]")
                lines.append(f'{macro}"{prefix}_{name}", {kind}, {member})')
    for table, (kind, members) in TRACED.items():
        lines.append(f'CONSTANT("TRACED_{table.upper()}_SIZE", sizeof({kind}))')
        lines.append(f'printf("#define TRACED_{table.upper()}");')
        lines += [f"ROW({kind}, {member})" for member in members.split()]
        lines.append('printf("\\n");')
    return lines


def compiler_flags(source: Path, scratch: Path) -> list[str]:
    """Write the generated headers in `scratch`, and say how to compile against them."""
    (scratch / "include/fcontext").mkdir(parents=True)
    (scratch / "util").mkdir()
    (scratch / "include/fcontext/fcontext.h").write_text(
        "#include <stddef.h>\ntypedef void *fcontext_t;\n"
        "typedef struct { void *top; size_t size; } fcontext_stack_t;\n"
    )
    makedefs = shutil.copy(NLE / "nethackdir/makedefs", scratch / "util")
    for header in ("-o", "-p"):
        subprocess.run([makedefs, header], cwd=scratch / "util", check=True)
    folders = (scratch / "include", source / "include", source / "third_party/libtmt")
    defines = ("NOCLIPPING", "NOMAIL", "NOTPARMDECL", "DLB", "NOCWD_ASSUMPTIONS")  # CMakeLists.txt
    return ["-w", *(f"-I{folder}" for folder in folders), *(f"-D{name}" for name in defines)]


def measure_structs(source: Path, scratch: Path) -> str:
    flags = compiler_flags(source, scratch)
    (scratch / "measure.c").write_text(PROGRAM + "\n".join(statements()) + "\n}\n")
    subprocess.run(["cc", *flags, "measure.c", "-o", "measure"], cwd=scratch, check=True)
    return subprocess.check_output([scratch / "measure"], text=True)


def measure_level_generators(table: str) -> str:
    """Find nle's spare generators, which have no symbol, by seeding them."""
    library = ctypes.CDLL(str(NLE / "libnethack.so"))
    settings = ctypes.addressof(ctypes.c_char.in_dll(library, "settings"))
    switch = table.partition("settings_initial_seeds_use_lgen_seed, ")[2].partition(")")[0]
    ctypes.c_bool.from_address(settings + int(switch)).value = True
    start, end = (
        ctypes.addressof(ctypes.c_char.in_dll(library, name)) for name in ("level", "windowprocs")
    )
    before = ctypes.string_at(start, end - start)
    library.nle_init_lgen_rng()
    after = ctypes.string_at(start, end - start)
    words = [at for at in range(0, end - start, 8) if before[at : at + 8] != after[at : at + 8]]
    runs = [[words[0], words[0]]]
    for at in words:
        if at - runs[-1][1] > 64:
            runs.append([at, at])
        runs[-1][1] = at
    # The ends of the run may border on live data.
    first, last = max(runs, key=lambda run: run[1] - run[0])
    first, last = first + 256, last - 256
    return (
        f"#define SPARE_GENERATORS_AFTER_SETTINGS {start + first - settings}\n"
        f"#define SPARE_GENERATORS_SIZE {last - first}\n"
    )


def main(source: str) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        table = measure_structs(Path(source).resolve(), Path(scratch))
    print(
        "/* Written by scripts/generate_layout.py. The macros are defined in library/fields.h. */"
    )
    print(table + measure_level_generators(table), end="")


if __name__ == "__main__":
    main(*sys.argv[1:])
