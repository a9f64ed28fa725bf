import{K as r}from"./chunk-UBJ5I6AI.js";function e({children:n}){return r("pre",{class:"printed scrolls",tabIndex:0,children:n})}export{e as a};
