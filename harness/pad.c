/* Dead space, which the runner links between objects to vary the layout. */
#define TEXT(number) #number
#define SPACE(bytes) ".text\n.space " TEXT(bytes) "\n"

__asm__(SPACE(PAD_BYTES));

__attribute__((used)) static const char CONSTANTS[PAD_BYTES] = {1};
