import '../bench/index.ts';
