export const SQL_CHANGE = /(?:^|[;\n]) {0,40}(?:insert|update|delete|create|drop|alter|replace|\.import|\.read)\b/i;
