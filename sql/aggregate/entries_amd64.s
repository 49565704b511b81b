#include "go_asm.h"
#include "textflag.h"

// func findEntries(dst, directory []entry, groups []int32, stride int)
TEXT ·findEntries(SB), NOSPLIT, $0-80
	MOVQ dst_base+0(FP), DI
	MOVQ dst_len+8(FP), CX
	MOVQ directory_base+24(FP), R8
	MOVQ directory_len+32(FP), R9
	MOVQ groups_base+48(FP), SI
	MOVQ stride+72(FP), R10
	SHLQ $3, R10

	// R11 is the last byte of an entry's first 64, which may be in a second line of the cache.
	MOVQ    $64, R11
	CMPQ    R10, R11
	CMOVQLT R10, R11
	DECQ    R11
	XORQ    BX, BX
	JMP     test

next:
	MOVL       (SI)(BX*4), AX
	MOVL       AX, DX
	SHRL       $const_pageShift, DX
	CMPQ       DX, R9
	JAE        absent
	ANDL       $(const_pageEntries-1), AX
	IMULQ      R10, AX
	ADDQ       (R8)(DX*8), AX
	PREFETCHT0 (AX)
	PREFETCHT0 (AX)(R11*1)

store:
	MOVQ AX, (DI)(BX*8)
	INCQ BX

test:
	CMPQ BX, CX
	JLT  next
	RET

absent:
	XORQ AX, AX
	JMP  store

// func prefetch(first unsafe.Pointer, indexes []int32, size uintptr)
TEXT ·prefetch(SB), NOSPLIT, $0-40
	MOVQ first+0(FP), DI
	MOVQ indexes_base+8(FP), SI
	MOVQ indexes_len+16(FP), CX
	MOVQ size+32(FP), R8
	XORQ BX, BX
	JMP  test

next:
	MOVL       (SI)(BX*4), AX
	IMULQ      R8, AX
	PREFETCHT0 (DI)(AX*1)
	INCQ       BX

test:
	CMPQ BX, CX
	JLT  next
	RET

// func prefetchEach(addresses []unsafe.Pointer)
TEXT ·prefetchEach(SB), NOSPLIT, $0-24
	MOVQ addresses_base+0(FP), SI
	MOVQ addresses_len+8(FP), CX
	XORQ BX, BX
	JMP  test

next:
	MOVQ       (SI)(BX*8), AX
	PREFETCHT0 (AX)
	INCQ       BX

test:
	CMPQ BX, CX
	JLT  next
	RET
