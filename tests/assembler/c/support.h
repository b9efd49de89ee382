void put(char c);
void show(unsigned value);
void count_elsewhere(void);
