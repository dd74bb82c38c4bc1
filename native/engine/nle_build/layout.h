/* Written by scripts/generate_layout.py. The macros are defined in library/fields.h. */
#define NH_COLNO 80
#define NH_ROWNO 21
#define NH_NUMMONS 381
#define NH_NUM_OBJECTS 453
#define NH_LAST_PROP 67
#define NH_MAX_TYPE 36
#define NH_TRAPNUM 24
#define NH_SHOPBASE 14
#define NH_ROOMOFFSET 3
#define NH_STONE 0
#define NH_TREE 13
#define NH_POOL 16
#define NH_DOOR 22
#define NH_D_CLOSED 4
#define NH_D_LOCKED 8
#define NH_D_ISOPEN 2
#define NH_W_NONDIGGABLE 8
#define NH_BOULDER 447
#define NH_MAGIC_PORTAL 17
#define NH_PM_DJINNI 311
#define NH_G_GENOD 2
#define NH_STRAT_WAITFORU 536870912
#define NH_A_CON 4
#define NH_TIMEOUT 16777215
#define NH_STONED 18
#define NH_SLIMED 22
#define NH_SICK 17
#define NH_STRANGLED 19
#define NH_VOMITING 20
#define NH_CONFUSION 14
#define NH_STUNNED 13
#define NH_BLINDED 15
#define NH_HALLUC 23
#define NH_GLIB 21
#define NH_FUMBLING 25
#define NH_WOUNDED_LEGS 26
#define NH_NROFARTIFACTS 33
#define NH_M3_COVETOUS 31
#define NH_M1_NOHEAD 32768
#define NH_M1_AMORPHOUS 4
#define NH_M1_UNSOLID 1048576
#define NH_WAND_CLASS 11
#define NH_POTION_CLASS 8
#define NH_SCROLL_CLASS 9
#define NH_COIN_CLASS 12
#define NH_FOOD_CLASS 7
#define NH_WIZMODECMD 4
#define NH_P_NUM_SKILLS 39
#define NH_MAXSPELL 44
#define NH_MAXDUNGEON 16
#define NH_MAXLEVEL 32
#define NH_GLYPH_PET_OFF 381
#define NH_GLYPH_CMAP_OFF 2359
#define NH_PM_ORACLE 270
#define NH_ASCENDED 15
#define NH_NLE_MESSAGE_SIZE 256
#define NH_NLE_BL_X 0
#define NH_NLE_BL_Y 1
#define NH_NLE_BL_SCORE 9
#define NH_NLE_BL_GOLD 13
#define NH_NLE_BL_EXP 19
#define NH_NLE_BL_TIME 20
#define NH_NLE_BL_DNUM 23
#define NH_NLE_BL_DLEVEL 24
#define YOU_SIZE 2392
NUMBER(you_ux, 0, int8_t)
NUMBER(you_uy, 1, int8_t)
NUMBER(you_uz_dnum, 10, int8_t)
NUMBER(you_uz_dlevel, 11, int8_t)
NUMBER(you_ulevel, 24, int32_t)
NUMBER(you_uexp, 2088, int64_t)
NUMBER(you_uhp, 1976, int32_t)
NUMBER(you_uhpmax, 1980, int32_t)
NUMBER(you_mh, 1760, int32_t)
NUMBER(you_mhmax, 1764, int32_t)
NUMBER(you_uen, 1984, int32_t)
NUMBER(you_uenmax, 1988, int32_t)
NUMBER(you_uac, 1970, int8_t)
NUMBER(you_uhunger, 76, int32_t)
NUMBER(you_uluck, 1966, int8_t)
NUMBER(you_moreluck, 1967, int8_t)
NUMBER(you_umonnum, 1756, int32_t)
NUMBER(you_umonster, 1752, int32_t)
NUMBER(you_ulycn, 1784, int32_t)
NUMBER(you_utrap, 32, uint32_t)
BITS(you_uswallow, 1796, 0, 1)
BITS(you_uinwater, 1796, 1, 1)
NUMBER(you_ualign_type, 1956, int8_t)
NUMBER(you_ualign_record, 1960, int32_t)
NUMBER(you_ualignbase_1, 1965, int8_t)
BITS(you_uachieve_ascended, 1804, 5, 1)
BITS(you_uevent_invoked, 1809, 1, 1)
BITS(you_uevent_qexpelled, 1808, 4, 1)
BITS(you_uhave_amulet, 1812, 0, 1)
BITS(you_uhave_bell, 1812, 1, 1)
BITS(you_uhave_book, 1812, 2, 1)
BITS(you_uhave_menorah, 1812, 3, 1)
NUMBER(you_uroleplay_blind, 1904, int8_t)
NUMBER(you_uroleplay_nudist, 1905, int8_t)
NUMBER(you_uconduct_unvegetarian, 1816, int64_t)
NUMBER(you_uconduct_unvegan, 1824, int64_t)
NUMBER(you_uconduct_food, 1832, int64_t)
NUMBER(you_uconduct_gnostic, 1840, int64_t)
NUMBER(you_uconduct_weaphit, 1848, int64_t)
NUMBER(you_uconduct_wishes, 1888, int64_t)
NUMBER(you_uconduct_killer, 1856, int64_t)
NUMBER(you_uconduct_literate, 1864, int64_t)
NUMBER(you_uconduct_polypiles, 1872, int64_t)
NUMBER(you_uconduct_polyselfs, 1880, int64_t)
NUMBER(you_uconduct_wisharti, 1896, int64_t)
POINTER(you_ustuck, 2128)
POINTER(you_usteed, 2136)
PART(you_uprops, 88)
PART(you_weapon_skills, 2232)
#define PROP_SIZE 24
NUMBER(prop_extrinsic, 0, int64_t)
NUMBER(prop_blocked, 8, int64_t)
NUMBER(prop_intrinsic, 16, int64_t)
#define MONST_SIZE 144
NUMBER(monst_m_id, 16, uint32_t)
NUMBER(monst_m_lev, 26, uint8_t)
NUMBER(monst_malign, 27, int8_t)
NUMBER(monst_mx, 28, int8_t)
NUMBER(monst_my, 29, int8_t)
NUMBER(monst_mhp, 40, int32_t)
NUMBER(monst_mhpmax, 44, int32_t)
NUMBER(monst_mtame, 53, int8_t)
BITS(monst_mpeaceful, 65, 1, 1)
BITS(monst_msleeping, 62, 7, 1)
BITS(monst_mcanmove, 64, 7, 1)
BITS(monst_mfrozen, 64, 0, 7)
NUMBER(monst_mstrategy, 72, uint64_t)
NUMBER(monst_movement, 24, int16_t)
POINTER(monst_nmon, 0)
POINTER(monst_data, 8)
POINTER(monst_minvent, 104)
POINTER(monst_mextra, 136)
#define MEXTRA_SIZE 56
POINTER(mextra_edog, 40)
#define CONTEXT_SIZE 328
NUMBER(context_ident, 0, uint32_t)
NUMBER(context_next_attrib_check, 32, int64_t)
#define PERMONST_SIZE 72
NUMBER(permonst_mflags1, 48, uint64_t)
NUMBER(permonst_mflags3, 64, uint16_t)
POINTER(permonst_mname, 0)
#define MVITALS_SIZE 3
NUMBER(mvitals_born, 0, uint8_t)
NUMBER(mvitals_mvflags, 2, uint8_t)
#define OBJ_SIZE 96
NUMBER(obj_o_id, 24, uint32_t)
NUMBER(obj_ox, 28, int8_t)
NUMBER(obj_oy, 29, int8_t)
NUMBER(obj_otyp, 30, int16_t)
NUMBER(obj_owt, 32, uint32_t)
NUMBER(obj_quan, 40, int64_t)
NUMBER(obj_spe, 48, int8_t)
NUMBER(obj_oclass, 49, int8_t)
NUMBER(obj_invlet, 50, int8_t)
NUMBER(obj_oartifact, 51, int8_t)
BITS(obj_cursed, 54, 0, 1)
BITS(obj_blessed, 54, 1, 1)
BITS(obj_lamplit, 56, 3, 1)
BITS(obj_unpaid, 54, 2, 1)
NUMBER(obj_owornmask, 80, int64_t)
POINTER(obj_nobj, 0)
POINTER(obj_nexthere, 8)
POINTER(obj_cobj, 16)
#define OBJCLASS_SIZE 40
NUMBER(objclass_oc_descr_idx, 2, int16_t)
BITS(objclass_oc_name_known, 16, 0, 1)
NUMBER(objclass_oc_class, 21, int8_t)
NUMBER(objclass_oc_subtyp, 19, int8_t)
#define OBJDESCR_SIZE 16
POINTER(objdescr_oc_name, 0)
POINTER(objdescr_oc_descr, 8)
#define TRAP_SIZE 24
NUMBER(trap_tx, 8, int8_t)
NUMBER(trap_ty, 9, int8_t)
BITS(trap_ttyp, 14, 0, 5)
BITS(trap_tseen, 14, 5, 1)
POINTER(trap_ntrap, 0)
#define RM_SIZE 8
NUMBER(rm_typ, 4, int8_t)
BITS(rm_flags, 6, 0, 5)
BITS(rm_horizontal, 6, 5, 1)
BITS(rm_lit, 6, 6, 1)
BITS(rm_roomno, 7, 0, 6)
#define ROOM_SIZE 216
NUMBER(room_rtype, 4, int8_t)
#define LEVEL_SIZE 40368
BITS(level_flags_noteleport, 40363, 1, 1)
BITS(level_flags_hardfloor, 40363, 2, 1)
BITS(level_flags_is_maze_lev, 40364, 0, 1)
POINTER(level_objlist, 40320)
POINTER(level_buriedobjlist, 40328)
POINTER(level_monlist, 40336)
PART(level_locations, 0)
PART(level_objects, 13440)
PART(level_monsters, 26880)
#define STAIRWAY_SIZE 5
NUMBER(stairway_sx, 0, int8_t)
NUMBER(stairway_sy, 1, int8_t)
NUMBER(stairway_up, 4, int8_t)
#define COORD_SIZE 2
NUMBER(coord_x, 0, int8_t)
NUMBER(coord_y, 1, int8_t)
#define DUNGEON_SIZE 56
NUMBER(dungeon_num_dunlevs, 45, int8_t)
NUMBER(dungeon_depth_start, 52, int32_t)
PART(dungeon_dname, 0)
#define BRANCH_SIZE 24
NUMBER(branch_end1_dnum, 16, int8_t)
NUMBER(branch_end1_dlevel, 17, int8_t)
NUMBER(branch_end2_dlevel, 19, int8_t)
#define SPECIAL_SIZE 32
NUMBER(special_dlevel_dnum, 8, int8_t)
NUMBER(special_dlevel_dlevel, 9, int8_t)
POINTER(special_next, 0)
PART(special_proto, 10)
#define QUEST_SIZE 8
BITS(quest_got_quest, 0, 6, 1)
BITS(quest_pissed_off, 0, 5, 1)
BITS(quest_leader_is_dead, 3, 2, 1)
#define ROLE_SIZE 288
NUMBER(role_ldrnum, 214, int16_t)
NUMBER(role_neminum, 218, int16_t)
#define PROGRAM_SIZE 44
NUMBER(program_gameover, 0, int32_t)
NUMBER(program_panicking, 20, int32_t)
#define FLAGS_SIZE 160
NUMBER(flags_explore, 11, int8_t)
NUMBER(flags_initrole, 124, int32_t)
NUMBER(flags_initrace, 128, int32_t)
NUMBER(flags_initgend, 132, int32_t)
NUMBER(flags_initalign, 136, int32_t)
#define IFLAGS_SIZE 392
NUMBER(iflags_in_parse, 62, int8_t)
NUMBER(iflags_num_pad, 111, int8_t)
PART(iflags_status_updates, 115)
#define WINDOWS_SIZE 408
PART(windows_win_print_glyph, 224)
PART(windows_win_curs, 128)
PART(windows_win_putstr, 136)
#define WINDOW_SIZE 136
POINTER(window_mlist, 88)
#define MENU_ITEM_SIZE 40
NUMBER(menu_item_selector, 37, int8_t)
POINTER(menu_item_next, 0)
#define COMMAND_SIZE 48
NUMBER(command_key, 0, uint8_t)
NUMBER(command_flags, 32, int32_t)
POINTER(command_ef_txt, 8)
#define SETTINGS_SIZE 49224
PART(settings_hackdir, 0)
PART(settings_options, 8192)
PART(settings_spawn_monsters, 45056)
PART(settings_initial_seeds_seeds, 49160)
PART(settings_initial_seeds_use_init_seeds, 49177)
PART(settings_initial_seeds_use_lgen_seed, 49192)
PART(settings_initial_seeds_lgen_seed, 49184)
PART(settings_initial_seeds_reseed, 49176)
PART(settings_fix_moon_phase, 49200)
PART(settings_time_seed, 49208)
PART(settings_time_seed_is_set, 49216)
#define OBS_SIZE 152
NUMBER(obs_in_normal_game, 8, int8_t)
NUMBER(obs_how_done, 12, int32_t)
PART(obs_action, 0)
PART(obs_done, 4)
PART(obs_glyphs, 16)
PART(obs_blstats, 48)
PART(obs_message, 56)
PART(obs_program_state, 64)
PART(obs_internal, 72)
PART(obs_inv_strs, 88)
PART(obs_screen_descriptions, 112)
PART(obs_tty_chars, 120)
PART(obs_tty_colors, 128)
PART(obs_tty_cursor, 136)
#define NLE_SIZE 8272
POINTER(nle_generatorcontext, 24)
POINTER(nle_vterminal, 40)
POINTER(nle_outbuf_write_ptr, 8240)
PART(nle_outbuf, 48)
#define TMT_SCREEN_SIZE 24
POINTER(tmt_screen_lines, 16)
#define TMT_LINE_SIZE 4
PART(tmt_line_chars, 4)
#define TMT_CHAR_SIZE 24
NUMBER(tmt_char_c, 0, int32_t)
#define TRACED_YOU_SIZE 2392
#define TRACED_YOU \
    {"ux", 0, 8, 1}, \
    {"uy", 8, 8, 1}, \
    {"uz.dnum", 80, 8, 1}, \
    {"uz.dlevel", 88, 8, 1}, \
    {"uhp", 15808, 32, 1}, \
    {"uhpmax", 15840, 32, 1}, \
    {"uen", 15872, 32, 1}, \
    {"uenmax", 15904, 32, 1}, \
    {"uac", 15760, 8, 1}, \
    {"ulevel", 192, 32, 1}, \
    {"ulevelmax", 224, 32, 1}, \
    {"uexp", 16704, 64, 1}, \
    {"urexp", 16768, 64, 1}, \
    {"uhunger", 608, 32, 1}, \
    {"uhs", 640, 32, 0}, \
    {"uluck", 15728, 8, 1}, \
    {"moreluck", 15736, 8, 1}, \
    {"ualign.type", 15648, 8, 1}, \
    {"ualign.record", 15680, 32, 1}, \
    {"ugangr", 16416, 32, 1}, \
    {"ugifts", 16448, 32, 1}, \
    {"ublessed", 16480, 32, 1}, \
    {"ublesscnt", 16512, 32, 1}, \
    {"umonnum", 14048, 32, 1}, \
    {"mh", 14080, 32, 1}, \
    {"mhmax", 14112, 32, 1}, \
    {"mtimedone", 14144, 32, 1}, \
    {"ulycn", 14272, 32, 1}, \
    {"utrap", 256, 32, 0}, \
    {"utraptype", 288, 32, 0}, \
    {"uswallow", 14368, 1, 0}, \
    {"uswldtim", 14336, 32, 0}, \
    {"uinwater", 14369, 1, 0}, \
    {"uundetected", 14370, 1, 0}, \
    {"uinvulnerable", 14372, 1, 0}, \
    {"ucreamed", 14304, 32, 0}, \
    {"umconf", 13760, 32, 0}, \
    {"usick_type", 13792, 2, 0}, \
    {"usleep", 16896, 64, 1}, \
    {"uhitinc", 15744, 8, 1}, \
    {"udaminc", 15752, 8, 1}, \
    {"uspellprot", 15768, 8, 0}, \
    {"usptime", 15776, 8, 0}, \
    {"uinvault", 16960, 32, 1}, \
    {"ugallop", 17152, 64, 1}, \
    {"udg_cnt", 14400, 32, 0}, \
    {"umortality", 17248, 32, 1}, \
    {"weapon_slots", 17312, 32, 1}, \
    {"twoweap", 19104, 8, 1}, \
    {"uevent.qcalled", 14467, 1, 0}, \
    {"uevent.qexpelled", 14468, 1, 0}, \
    {"uevent.qcompleted", 14469, 1, 0}, \
    {"uevent.invoked", 14473, 1, 0}, \
    {"uevent.udemigod", 14477, 1, 0}, \
    {"uhave.amulet", 14496, 1, 0}, \
    {"uhave.bell", 14497, 1, 0}, \
    {"uhave.book", 14498, 1, 0}, \
    {"uhave.menorah", 14499, 1, 0}, \
    {"uhave.questart", 14500, 1, 0}, \
    {"uconduct.unvegetarian", 14528, 64, 1}, \
    {"uconduct.unvegan", 14592, 64, 1}, \
    {"uconduct.food", 14656, 64, 1}, \
    {"uconduct.gnostic", 14720, 64, 1}, \
    {"uconduct.weaphit", 14784, 64, 1}, \
    {"uconduct.killer", 14848, 64, 1}, \
    {"uconduct.literate", 14912, 64, 1}, \
    {"uconduct.polypiles", 14976, 64, 1}, \
    {"uconduct.polyselfs", 15040, 64, 1}, \
    {"uconduct.wishes", 15104, 64, 1}, \
    {"uconduct.wisharti", 15168, 64, 1}, \
    {"acurr.a[A_STR]", 15360, 8, 1}, \
    {"acurr.a[A_INT]", 15368, 8, 1}, \
    {"acurr.a[A_WIS]", 15376, 8, 1}, \
    {"acurr.a[A_DEX]", 15384, 8, 1}, \
    {"acurr.a[A_CON]", 15392, 8, 1}, \
    {"acurr.a[A_CHA]", 15400, 8, 1}, \
    {"amax.a[A_STR]", 15504, 8, 1}, \
    {"amax.a[A_INT]", 15512, 8, 1}, \
    {"amax.a[A_WIS]", 15520, 8, 1}, \
    {"amax.a[A_DEX]", 15528, 8, 1}, \
    {"amax.a[A_CON]", 15536, 8, 1}, \
    {"amax.a[A_CHA]", 15544, 8, 1}, \
    {"aexe.a[A_STR]", 15408, 8, 1}, \
    {"aexe.a[A_INT]", 15416, 8, 1}, \
    {"aexe.a[A_WIS]", 15424, 8, 1}, \
    {"aexe.a[A_DEX]", 15432, 8, 1}, \
    {"aexe.a[A_CON]", 15440, 8, 1}, \
    {"aexe.a[A_CHA]", 15448, 8, 1}, \
    {"abon.a[A_STR]", 15456, 8, 1}, \
    {"abon.a[A_INT]", 15464, 8, 1}, \
    {"abon.a[A_WIS]", 15472, 8, 1}, \
    {"abon.a[A_DEX]", 15480, 8, 1}, \
    {"abon.a[A_CON]", 15488, 8, 1}, \
    {"abon.a[A_CHA]", 15496, 8, 1}, \
    {"atemp.a[A_STR]", 15552, 8, 1}, \
    {"atemp.a[A_INT]", 15560, 8, 1}, \
    {"atemp.a[A_WIS]", 15568, 8, 1}, \
    {"atemp.a[A_DEX]", 15576, 8, 1}, \
    {"atemp.a[A_CON]", 15584, 8, 1}, \
    {"atemp.a[A_CHA]", 15592, 8, 1}, \
    {"atime.a[A_STR]", 15600, 8, 1}, \
    {"atime.a[A_INT]", 15608, 8, 1}, \
    {"atime.a[A_WIS]", 15616, 8, 1}, \
    {"atime.a[A_DEX]", 15624, 8, 1}, \
    {"atime.a[A_CON]", 15632, 8, 1}, \
    {"atime.a[A_CHA]", 15640, 8, 1}, \
    {"macurr.a[A_STR]", 14176, 8, 1}, \
    {"macurr.a[A_INT]", 14184, 8, 1}, \
    {"macurr.a[A_WIS]", 14192, 8, 1}, \
    {"macurr.a[A_DEX]", 14200, 8, 1}, \
    {"macurr.a[A_CON]", 14208, 8, 1}, \
    {"macurr.a[A_CHA]", 14216, 8, 1}, \
    {"mamax.a[A_STR]", 14224, 8, 1}, \
    {"mamax.a[A_INT]", 14232, 8, 1}, \
    {"mamax.a[A_WIS]", 14240, 8, 1}, \
    {"mamax.a[A_DEX]", 14248, 8, 1}, \
    {"mamax.a[A_CON]", 14256, 8, 1}, \
    {"mamax.a[A_CHA]", 14264, 8, 1},
#define TRACED_PROP_SIZE 24
#define TRACED_PROP \
    {"intrinsic", 128, 64, 1}, \
    {"extrinsic", 0, 64, 1}, \
    {"blocked", 64, 64, 1},
#define TRACED_SKILL_SIZE 4
#define TRACED_SKILL \
    {"skill", 0, 8, 1}, \
    {"max_skill", 8, 8, 1}, \
    {"advance", 16, 16, 0},
#define TRACED_SPELL_SIZE 8
#define TRACED_SPELL \
    {"sp_id", 0, 16, 1}, \
    {"sp_lev", 16, 8, 1}, \
    {"sp_know", 32, 32, 1},
#define TRACED_MONST_SIZE 144
#define TRACED_MONST \
    {"mnum", 160, 16, 1}, \
    {"mx", 224, 8, 1}, \
    {"my", 232, 8, 1}, \
    {"mhpmax", 352, 32, 1}, \
    {"mhp", 320, 32, 1}, \
    {"m_lev", 208, 8, 0}, \
    {"movement", 192, 16, 1}, \
    {"mspeed", 488, 2, 0}, \
    {"permspeed", 490, 2, 0}, \
    {"mtame", 424, 8, 1}, \
    {"mpeaceful", 521, 1, 0}, \
    {"malign", 216, 8, 1}, \
    {"mux", 240, 8, 1}, \
    {"muy", 248, 8, 1}, \
    {"msleeping", 503, 1, 0}, \
    {"mcanmove", 519, 1, 0}, \
    {"mfrozen", 512, 7, 0}, \
    {"mcansee", 487, 1, 0}, \
    {"mblinded", 504, 7, 0}, \
    {"mflee", 495, 1, 0}, \
    {"mfleetim", 496, 7, 0}, \
    {"mconf", 520, 1, 0}, \
    {"mstun", 511, 1, 0}, \
    {"mtrapped", 522, 1, 0}, \
    {"meating", 1056, 32, 1}, \
    {"mspec_used", 448, 32, 1}, \
    {"mstrategy", 576, 64, 0}, \
    {"mtrapseen", 640, 64, 1}, \
    {"mlstmv", 704, 64, 1}, \
    {"mcan", 484, 1, 0}, \
    {"minvis", 481, 1, 0}, \
    {"perminvis", 483, 1, 0}, \
    {"mundetected", 486, 1, 0}, \
    {"m_ap_type", 416, 8, 0}, \
    {"mappearance", 384, 32, 0}, \
    {"cham", 176, 16, 1}, \
    {"female", 480, 1, 0}, \
    {"mrevived", 492, 1, 0}, \
    {"mcloned", 493, 1, 0}, \
    {"mavenge", 494, 1, 0}, \
    {"mleashed", 523, 1, 0}, \
    {"isshk", 524, 1, 0}, \
    {"ispriest", 527, 1, 0}, \
    {"isgd", 526, 1, 0}, \
    {"isminion", 525, 1, 0}, \
    {"iswiz", 528, 1, 0}, \
    {"wormno", 529, 5, 0}, \
    {"mextrinsics", 432, 16, 0}, \
    {"misc_worn_check", 960, 64, 1}, \
    {"weapon_check", 1024, 8, 1},
#define TRACED_EDOG_SIZE 56
#define TRACED_EDOG \
    {"hungrytime", 192, 64, 1}, \
    {"apport", 96, 32, 1}, \
    {"droptime", 0, 64, 1}, \
    {"dropdist", 64, 32, 0}, \
    {"whistletime", 128, 64, 1}, \
    {"ogoal.x", 256, 8, 1}, \
    {"ogoal.y", 264, 8, 1}, \
    {"abuse", 288, 32, 1}, \
    {"revivals", 320, 32, 1}, \
    {"mhpmax_penalty", 352, 32, 1}, \
    {"killed_by_u", 384, 1, 0},
#define TRACED_OBJ_SIZE 96
#define TRACED_OBJ \
    {"otyp", 240, 16, 1}, \
    {"where", 416, 8, 1}, \
    {"ox", 224, 8, 1}, \
    {"oy", 232, 8, 1}, \
    {"quan", 320, 64, 1}, \
    {"spe", 384, 8, 1}, \
    {"blessed", 433, 1, 0}, \
    {"cursed", 432, 1, 0}, \
    {"oartifact", 408, 8, 1}, \
    {"owt", 256, 32, 0}, \
    {"invlet", 400, 8, 1}, \
    {"owornmask", 640, 64, 1}, \
    {"corpsenm", 480, 32, 1}, \
    {"age", 576, 64, 1}, \
    {"oeaten", 544, 32, 0}, \
    {"oeroded", 440, 2, 0}, \
    {"oeroded2", 442, 2, 0}, \
    {"oerodeproof", 444, 1, 0}, \
    {"greased", 453, 1, 0}, \
    {"olocked", 445, 1, 0}, \
    {"obroken", 446, 1, 0}, \
    {"otrapped", 447, 1, 0}, \
    {"recharged", 448, 3, 0}, \
    {"lamplit", 451, 1, 0}, \
    {"timed", 424, 8, 1}, \
    {"unpaid", 434, 1, 0}, \
    {"no_charge", 435, 1, 0}, \
    {"known", 436, 1, 0}, \
    {"dknown", 437, 1, 0}, \
    {"bknown", 438, 1, 0}, \
    {"rknown", 439, 1, 0},
#define TRACED_TRAP_SIZE 24
#define TRACED_TRAP \
    {"ttyp", 112, 5, 0}, \
    {"tseen", 117, 1, 0}, \
    {"once", 118, 1, 0}, \
    {"madeby_u", 119, 1, 0}, \
    {"dst.dnum", 80, 8, 1}, \
    {"dst.dlevel", 88, 8, 1}, \
    {"launch.x", 96, 8, 1}, \
    {"launch.y", 104, 8, 1},
#define TRACED_MVITALS_SIZE 3
#define TRACED_MVITALS \
    {"born", 0, 8, 0}, \
    {"died", 8, 8, 0}, \
    {"mvflags", 16, 8, 0},
#define TRACED_OBJCLASS_SIZE 40
#define TRACED_OBJCLASS \
    {"oc_descr_idx", 16, 16, 1}, \
    {"oc_name_known", 128, 1, 0},
#define SPARE_GENERATORS_AFTER_SETTINGS 53664
#define SPARE_GENERATORS_SIZE 36632
