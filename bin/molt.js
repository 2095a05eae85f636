#!/usr/bin/env node
import { launch } from './launcher.js';

await launch('dist/bin/molt.js');
