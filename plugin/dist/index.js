var __create = Object.create;
var __defProp = Object.defineProperty;
var __getOwnPropDesc = Object.getOwnPropertyDescriptor;
var __getOwnPropNames = Object.getOwnPropertyNames;
var __getProtoOf = Object.getPrototypeOf;
var __hasOwnProp = Object.prototype.hasOwnProperty;
var __commonJS = (cb, mod) => function __require() {
  try {
    return mod || (0, cb[__getOwnPropNames(cb)[0]])((mod = { exports: {} }).exports, mod), mod.exports;
  } catch (e) {
    throw mod = 0, e;
  }
};
var __copyProps = (to, from, except, desc) => {
  if (from && typeof from === "object" || typeof from === "function") {
    for (let key of __getOwnPropNames(from))
      if (!__hasOwnProp.call(to, key) && key !== except)
        __defProp(to, key, { get: () => from[key], enumerable: !(desc = __getOwnPropDesc(from, key)) || desc.enumerable });
  }
  return to;
};
var __toESM = (mod, isNodeMode, target) => (target = mod != null ? __create(__getProtoOf(mod)) : {}, __copyProps(
  // If the importer is in node compatibility mode or this is not an ESM
  // file that has been converted to a CommonJS file using a Babel-
  // compatible transform (i.e. "__esModule" has not been set), then set
  // "default" to the CommonJS "module.exports" for node compatibility.
  isNodeMode || !mod || !mod.__esModule ? __defProp(target, "default", { value: mod, enumerable: true }) : target,
  mod
));

// node_modules/json-rpc-2.0/dist/models.js
var require_models = __commonJS({
  "node_modules/json-rpc-2.0/dist/models.js"(exports) {
    "use strict";
    var __extends = exports && exports.__extends || /* @__PURE__ */ (function() {
      var extendStatics = function(d, b) {
        extendStatics = Object.setPrototypeOf || { __proto__: [] } instanceof Array && function(d2, b2) {
          d2.__proto__ = b2;
        } || function(d2, b2) {
          for (var p in b2) if (Object.prototype.hasOwnProperty.call(b2, p)) d2[p] = b2[p];
        };
        return extendStatics(d, b);
      };
      return function(d, b) {
        if (typeof b !== "function" && b !== null)
          throw new TypeError("Class extends value " + String(b) + " is not a constructor or null");
        extendStatics(d, b);
        function __() {
          this.constructor = d;
        }
        d.prototype = b === null ? Object.create(b) : (__.prototype = b.prototype, new __());
      };
    })();
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.createJSONRPCNotification = exports.createJSONRPCRequest = exports.createJSONRPCSuccessResponse = exports.createJSONRPCErrorResponse = exports.JSONRPCErrorCode = exports.JSONRPCErrorException = exports.isJSONRPCResponses = exports.isJSONRPCResponse = exports.isJSONRPCRequests = exports.isJSONRPCRequest = exports.isJSONRPCID = exports.JSONRPC = void 0;
    exports.JSONRPC = "2.0";
    var isJSONRPCID = function(id) {
      return typeof id === "string" || typeof id === "number" || id === null;
    };
    exports.isJSONRPCID = isJSONRPCID;
    var isJSONRPCRequest = function(payload) {
      return payload.jsonrpc === exports.JSONRPC && payload.method !== void 0 && payload.result === void 0 && payload.error === void 0;
    };
    exports.isJSONRPCRequest = isJSONRPCRequest;
    var isJSONRPCRequests = function(payload) {
      return Array.isArray(payload) && payload.every(exports.isJSONRPCRequest);
    };
    exports.isJSONRPCRequests = isJSONRPCRequests;
    var isJSONRPCResponse = function(payload) {
      return payload.jsonrpc === exports.JSONRPC && payload.id !== void 0 && (payload.result !== void 0 || payload.error !== void 0);
    };
    exports.isJSONRPCResponse = isJSONRPCResponse;
    var isJSONRPCResponses = function(payload) {
      return Array.isArray(payload) && payload.every(exports.isJSONRPCResponse);
    };
    exports.isJSONRPCResponses = isJSONRPCResponses;
    var createJSONRPCError = function(code, message, data) {
      var error = { code, message };
      if (data != null) {
        error.data = data;
      }
      return error;
    };
    var JSONRPCErrorException = (
      /** @class */
      (function(_super) {
        __extends(JSONRPCErrorException2, _super);
        function JSONRPCErrorException2(message, code, data) {
          var _this = _super.call(this, message) || this;
          Object.setPrototypeOf(_this, JSONRPCErrorException2.prototype);
          _this.code = code;
          _this.data = data;
          return _this;
        }
        JSONRPCErrorException2.prototype.toObject = function() {
          return createJSONRPCError(this.code, this.message, this.data);
        };
        return JSONRPCErrorException2;
      })(Error)
    );
    exports.JSONRPCErrorException = JSONRPCErrorException;
    var JSONRPCErrorCode;
    (function(JSONRPCErrorCode2) {
      JSONRPCErrorCode2[JSONRPCErrorCode2["ParseError"] = -32700] = "ParseError";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InvalidRequest"] = -32600] = "InvalidRequest";
      JSONRPCErrorCode2[JSONRPCErrorCode2["MethodNotFound"] = -32601] = "MethodNotFound";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InvalidParams"] = -32602] = "InvalidParams";
      JSONRPCErrorCode2[JSONRPCErrorCode2["InternalError"] = -32603] = "InternalError";
    })(JSONRPCErrorCode = exports.JSONRPCErrorCode || (exports.JSONRPCErrorCode = {}));
    var createJSONRPCErrorResponse = function(id, code, message, data) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        error: createJSONRPCError(code, message, data)
      };
    };
    exports.createJSONRPCErrorResponse = createJSONRPCErrorResponse;
    var createJSONRPCSuccessResponse = function(id, result) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        result: result !== null && result !== void 0 ? result : null
      };
    };
    exports.createJSONRPCSuccessResponse = createJSONRPCSuccessResponse;
    var createJSONRPCRequest = function(id, method, params) {
      return {
        jsonrpc: exports.JSONRPC,
        id,
        method,
        params
      };
    };
    exports.createJSONRPCRequest = createJSONRPCRequest;
    var createJSONRPCNotification = function(method, params) {
      return {
        jsonrpc: exports.JSONRPC,
        method,
        params
      };
    };
    exports.createJSONRPCNotification = createJSONRPCNotification;
  }
});

// node_modules/json-rpc-2.0/dist/internal.js
var require_internal = __commonJS({
  "node_modules/json-rpc-2.0/dist/internal.js"(exports) {
    "use strict";
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.DefaultErrorCode = void 0;
    exports.DefaultErrorCode = 0;
  }
});

// node_modules/json-rpc-2.0/dist/client.js
var require_client = __commonJS({
  "node_modules/json-rpc-2.0/dist/client.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve2) {
          resolve2(value);
        });
      }
      return new (P || (P = Promise))(function(resolve2, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve2(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCClient = void 0;
    var models_1 = require_models();
    var internal_1 = require_internal();
    var JSONRPCClient2 = (
      /** @class */
      (function() {
        function JSONRPCClient3(_send, createID) {
          this._send = _send;
          this.createID = createID;
          this.idToResolveMap = /* @__PURE__ */ new Map();
          this.id = 0;
        }
        JSONRPCClient3.prototype._createID = function() {
          if (this.createID) {
            return this.createID();
          } else {
            return ++this.id;
          }
        };
        JSONRPCClient3.prototype.timeout = function(delay, overrideCreateJSONRPCErrorResponse) {
          var _this = this;
          if (overrideCreateJSONRPCErrorResponse === void 0) {
            overrideCreateJSONRPCErrorResponse = function(id) {
              return (0, models_1.createJSONRPCErrorResponse)(id, internal_1.DefaultErrorCode, "Request timeout");
            };
          }
          var timeoutRequest = function(ids, request) {
            var timeoutID = setTimeout(function() {
              ids.forEach(function(id) {
                var resolve2 = _this.idToResolveMap.get(id);
                if (resolve2) {
                  _this.idToResolveMap.delete(id);
                  resolve2(overrideCreateJSONRPCErrorResponse(id));
                }
              });
            }, delay);
            return request().then(function(result) {
              clearTimeout(timeoutID);
              return result;
            }, function(error) {
              clearTimeout(timeoutID);
              return Promise.reject(error);
            });
          };
          var requestAdvanced = function(request, clientParams) {
            var ids = (!Array.isArray(request) ? [request] : request).map(function(request2) {
              return request2.id;
            }).filter(isDefinedAndNonNull);
            return timeoutRequest(ids, function() {
              return _this.requestAdvanced(request, clientParams);
            });
          };
          return {
            request: function(method, params, clientParams) {
              var id = _this._createID();
              return timeoutRequest([id], function() {
                return _this.requestWithID(method, params, clientParams, id);
              });
            },
            requestAdvanced: function(request, clientParams) {
              return requestAdvanced(request, clientParams);
            }
          };
        };
        JSONRPCClient3.prototype.request = function(method, params, clientParams) {
          return this.requestWithID(method, params, clientParams, this._createID());
        };
        JSONRPCClient3.prototype.requestWithID = function(method, params, clientParams, id) {
          return __awaiter(this, void 0, void 0, function() {
            var request, response;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  request = (0, models_1.createJSONRPCRequest)(id, method, params);
                  return [4, this.requestAdvanced(request, clientParams)];
                case 1:
                  response = _a.sent();
                  if (response.result !== void 0 && !response.error) {
                    return [2, response.result];
                  } else if (response.result === void 0 && response.error) {
                    return [2, Promise.reject(new models_1.JSONRPCErrorException(response.error.message, response.error.code, response.error.data))];
                  } else {
                    return [2, Promise.reject(new Error("An unexpected error occurred"))];
                  }
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        JSONRPCClient3.prototype.requestAdvanced = function(requests, clientParams) {
          var _this = this;
          var areRequestsOriginallyArray = Array.isArray(requests);
          if (!Array.isArray(requests)) {
            requests = [requests];
          }
          var requestsWithID = requests.filter(function(request) {
            return isDefinedAndNonNull(request.id);
          });
          var promises = requestsWithID.map(function(request) {
            return new Promise(function(resolve2) {
              return _this.idToResolveMap.set(request.id, resolve2);
            });
          });
          var promise = Promise.all(promises).then(function(responses) {
            if (areRequestsOriginallyArray || !responses.length) {
              return responses;
            } else {
              return responses[0];
            }
          });
          return this.send(areRequestsOriginallyArray ? requests : requests[0], clientParams).then(function() {
            return promise;
          }, function(error) {
            requestsWithID.forEach(function(request) {
              _this.receive((0, models_1.createJSONRPCErrorResponse)(request.id, internal_1.DefaultErrorCode, error && error.message || "Failed to send a request"));
            });
            return promise;
          });
        };
        JSONRPCClient3.prototype.notify = function(method, params, clientParams) {
          var request = (0, models_1.createJSONRPCNotification)(method, params);
          this.send(request, clientParams).then(void 0, function() {
            return void 0;
          });
        };
        JSONRPCClient3.prototype.send = function(payload, clientParams) {
          return __awaiter(this, void 0, void 0, function() {
            return __generator(this, function(_a) {
              return [2, this._send(payload, clientParams)];
            });
          });
        };
        JSONRPCClient3.prototype.rejectAllPendingRequests = function(message) {
          this.idToResolveMap.forEach(function(resolve2, id) {
            return resolve2((0, models_1.createJSONRPCErrorResponse)(id, internal_1.DefaultErrorCode, message));
          });
          this.idToResolveMap.clear();
        };
        JSONRPCClient3.prototype.receive = function(responses) {
          var _this = this;
          if (!Array.isArray(responses)) {
            responses = [responses];
          }
          responses.forEach(function(response) {
            var resolve2 = _this.idToResolveMap.get(response.id);
            if (resolve2) {
              _this.idToResolveMap.delete(response.id);
              resolve2(response);
            }
          });
        };
        return JSONRPCClient3;
      })()
    );
    exports.JSONRPCClient = JSONRPCClient2;
    var isDefinedAndNonNull = function(value) {
      return value !== void 0 && value !== null;
    };
  }
});

// node_modules/json-rpc-2.0/dist/interfaces.js
var require_interfaces = __commonJS({
  "node_modules/json-rpc-2.0/dist/interfaces.js"(exports) {
    "use strict";
    Object.defineProperty(exports, "__esModule", { value: true });
  }
});

// node_modules/json-rpc-2.0/dist/server.js
var require_server = __commonJS({
  "node_modules/json-rpc-2.0/dist/server.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve2) {
          resolve2(value);
        });
      }
      return new (P || (P = Promise))(function(resolve2, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve2(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    var __spreadArray = exports && exports.__spreadArray || function(to, from, pack) {
      if (pack || arguments.length === 2) for (var i = 0, l = from.length, ar; i < l; i++) {
        if (ar || !(i in from)) {
          if (!ar) ar = Array.prototype.slice.call(from, 0, i);
          ar[i] = from[i];
        }
      }
      return to.concat(ar || Array.prototype.slice.call(from));
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCServer = exports.createMethodNotFoundResponse = exports.createInvalidRequestResponse = void 0;
    var models_1 = require_models();
    var internal_1 = require_internal();
    var createParseErrorResponse = function() {
      return (0, models_1.createJSONRPCErrorResponse)(null, models_1.JSONRPCErrorCode.ParseError, "Parse error");
    };
    var createInvalidRequestResponse = function(request) {
      return (0, models_1.createJSONRPCErrorResponse)((0, models_1.isJSONRPCID)(request.id) ? request.id : null, models_1.JSONRPCErrorCode.InvalidRequest, "Invalid Request");
    };
    exports.createInvalidRequestResponse = createInvalidRequestResponse;
    var createMethodNotFoundResponse = function(id) {
      return (0, models_1.createJSONRPCErrorResponse)(id, models_1.JSONRPCErrorCode.MethodNotFound, "Method not found");
    };
    exports.createMethodNotFoundResponse = createMethodNotFoundResponse;
    var JSONRPCServer = (
      /** @class */
      (function() {
        function JSONRPCServer2(options) {
          if (options === void 0) {
            options = {};
          }
          var _a;
          this.mapErrorToJSONRPCErrorResponse = defaultMapErrorToJSONRPCErrorResponse;
          this.handleMethodNotFound = defaultHandleMethodNotFound;
          this.nameToMethodMap = /* @__PURE__ */ new Map();
          this.middleware = null;
          this.errorListener = (_a = options.errorListener) !== null && _a !== void 0 ? _a : console.warn;
        }
        JSONRPCServer2.prototype.hasMethod = function(name2) {
          return this.nameToMethodMap.has(name2);
        };
        JSONRPCServer2.prototype.addMethod = function(name2, method) {
          this.addMethodAdvanced(name2, this.toJSONRPCMethod(method));
        };
        JSONRPCServer2.prototype.removeMethod = function(name2) {
          this.nameToMethodMap.delete(name2);
        };
        JSONRPCServer2.prototype.toJSONRPCMethod = function(method) {
          return function(request, serverParams) {
            var response = method(request.params, serverParams);
            return Promise.resolve(response).then(function(result) {
              return mapResultToJSONRPCResponse(request.id, result);
            });
          };
        };
        JSONRPCServer2.prototype.addMethodAdvanced = function(name2, method) {
          this.nameToMethodMap.set(name2, method);
        };
        JSONRPCServer2.prototype.receiveJSON = function(json, serverParams) {
          var request = this.tryParseRequestJSON(json);
          if (request) {
            return this.receive(request, serverParams);
          } else {
            return Promise.resolve(createParseErrorResponse());
          }
        };
        JSONRPCServer2.prototype.tryParseRequestJSON = function(json) {
          try {
            return JSON.parse(json);
          } catch (_a) {
            return null;
          }
        };
        JSONRPCServer2.prototype.receive = function(request, serverParams) {
          if (Array.isArray(request)) {
            return this.receiveMultiple(request, serverParams);
          } else {
            return this.receiveSingle(request, serverParams);
          }
        };
        JSONRPCServer2.prototype.receiveMultiple = function(requests, serverParams) {
          return __awaiter(this, void 0, void 0, function() {
            var responses;
            var _this = this;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  if (requests.length === 0) {
                    return [2, (0, models_1.createJSONRPCErrorResponse)(null, models_1.JSONRPCErrorCode.InvalidRequest, "Invalid Request")];
                  }
                  return [4, Promise.all(requests.map(function(request) {
                    return _this.receiveSingle(request, serverParams);
                  }))];
                case 1:
                  responses = _a.sent().filter(isNonNull);
                  if (responses.length === 1) {
                    return [2, responses[0]];
                  } else if (responses.length) {
                    return [2, responses];
                  } else {
                    return [2, null];
                  }
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        JSONRPCServer2.prototype.receiveSingle = function(request, serverParams) {
          return __awaiter(this, void 0, void 0, function() {
            var method, response;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  method = this.nameToMethodMap.get(request.method);
                  if (!!(0, models_1.isJSONRPCRequest)(request)) return [3, 1];
                  return [2, (0, exports.createInvalidRequestResponse)(request)];
                case 1:
                  return [4, this.callMethod(method, request, serverParams)];
                case 2:
                  response = _a.sent();
                  return [2, mapResponse(request, response)];
              }
            });
          });
        };
        JSONRPCServer2.prototype.applyMiddleware = function() {
          var middlewares = [];
          for (var _i = 0; _i < arguments.length; _i++) {
            middlewares[_i] = arguments[_i];
          }
          if (this.middleware) {
            this.middleware = this.combineMiddlewares(__spreadArray([
              this.middleware
            ], middlewares, true));
          } else {
            this.middleware = this.combineMiddlewares(middlewares);
          }
        };
        JSONRPCServer2.prototype.combineMiddlewares = function(middlewares) {
          if (!middlewares.length) {
            return null;
          } else {
            return middlewares.reduce(this.middlewareReducer);
          }
        };
        JSONRPCServer2.prototype.middlewareReducer = function(prevMiddleware, nextMiddleware) {
          return function(next, request, serverParams) {
            return prevMiddleware(function(request2, serverParams2) {
              return nextMiddleware(next, request2, serverParams2);
            }, request, serverParams);
          };
        };
        JSONRPCServer2.prototype.callMethod = function(method, request, serverParams) {
          var _this = this;
          var callMethod = function(request2, serverParams2) {
            if (method) {
              return method(request2, serverParams2);
            } else {
              return _this.handleMethodNotFound(request2, serverParams2);
            }
          };
          var onError = function(error) {
            _this.errorListener('An unexpected error occurred while executing "'.concat(request.method, '" JSON-RPC method:'), error);
            return Promise.resolve(_this.mapErrorToJSONRPCErrorResponseIfNecessary(request.id, error));
          };
          try {
            return (this.middleware || noopMiddleware)(callMethod, request, serverParams).then(void 0, onError);
          } catch (error) {
            return onError(error);
          }
        };
        JSONRPCServer2.prototype.mapErrorToJSONRPCErrorResponseIfNecessary = function(id, error) {
          if (id !== void 0) {
            return this.mapErrorToJSONRPCErrorResponse(id, error);
          } else {
            return null;
          }
        };
        return JSONRPCServer2;
      })()
    );
    exports.JSONRPCServer = JSONRPCServer;
    var isNonNull = function(value) {
      return value !== null;
    };
    var noopMiddleware = function(next, request, serverParams) {
      return next(request, serverParams);
    };
    var mapResultToJSONRPCResponse = function(id, result) {
      if (id !== void 0) {
        return (0, models_1.createJSONRPCSuccessResponse)(id, result);
      } else {
        return null;
      }
    };
    var defaultMapErrorToJSONRPCErrorResponse = function(id, error) {
      var _a;
      var message = (_a = error === null || error === void 0 ? void 0 : error.message) !== null && _a !== void 0 ? _a : "An unexpected error occurred";
      var code = internal_1.DefaultErrorCode;
      var data;
      if (error instanceof models_1.JSONRPCErrorException) {
        code = error.code;
        data = error.data;
      }
      return (0, models_1.createJSONRPCErrorResponse)(id, code, message, data);
    };
    var defaultHandleMethodNotFound = function(request) {
      return __awaiter(void 0, void 0, void 0, function() {
        return __generator(this, function(_a) {
          if (request.id !== void 0) {
            return [2, (0, exports.createMethodNotFoundResponse)(request.id)];
          } else {
            return [2, null];
          }
          return [
            2
            /*return*/
          ];
        });
      });
    };
    var mapResponse = function(request, response) {
      if (response) {
        return response;
      } else if (request.id !== void 0) {
        return (0, models_1.createJSONRPCErrorResponse)(request.id, models_1.JSONRPCErrorCode.InternalError, "Internal error");
      } else {
        return null;
      }
    };
  }
});

// node_modules/json-rpc-2.0/dist/server-and-client.js
var require_server_and_client = __commonJS({
  "node_modules/json-rpc-2.0/dist/server-and-client.js"(exports) {
    "use strict";
    var __awaiter = exports && exports.__awaiter || function(thisArg, _arguments, P, generator) {
      function adopt(value) {
        return value instanceof P ? value : new P(function(resolve2) {
          resolve2(value);
        });
      }
      return new (P || (P = Promise))(function(resolve2, reject) {
        function fulfilled(value) {
          try {
            step(generator.next(value));
          } catch (e) {
            reject(e);
          }
        }
        function rejected(value) {
          try {
            step(generator["throw"](value));
          } catch (e) {
            reject(e);
          }
        }
        function step(result) {
          result.done ? resolve2(result.value) : adopt(result.value).then(fulfilled, rejected);
        }
        step((generator = generator.apply(thisArg, _arguments || [])).next());
      });
    };
    var __generator = exports && exports.__generator || function(thisArg, body) {
      var _ = { label: 0, sent: function() {
        if (t[0] & 1) throw t[1];
        return t[1];
      }, trys: [], ops: [] }, f, y, t, g;
      return g = { next: verb(0), "throw": verb(1), "return": verb(2) }, typeof Symbol === "function" && (g[Symbol.iterator] = function() {
        return this;
      }), g;
      function verb(n) {
        return function(v) {
          return step([n, v]);
        };
      }
      function step(op) {
        if (f) throw new TypeError("Generator is already executing.");
        while (g && (g = 0, op[0] && (_ = 0)), _) try {
          if (f = 1, y && (t = op[0] & 2 ? y["return"] : op[0] ? y["throw"] || ((t = y["return"]) && t.call(y), 0) : y.next) && !(t = t.call(y, op[1])).done) return t;
          if (y = 0, t) op = [op[0] & 2, t.value];
          switch (op[0]) {
            case 0:
            case 1:
              t = op;
              break;
            case 4:
              _.label++;
              return { value: op[1], done: false };
            case 5:
              _.label++;
              y = op[1];
              op = [0];
              continue;
            case 7:
              op = _.ops.pop();
              _.trys.pop();
              continue;
            default:
              if (!(t = _.trys, t = t.length > 0 && t[t.length - 1]) && (op[0] === 6 || op[0] === 2)) {
                _ = 0;
                continue;
              }
              if (op[0] === 3 && (!t || op[1] > t[0] && op[1] < t[3])) {
                _.label = op[1];
                break;
              }
              if (op[0] === 6 && _.label < t[1]) {
                _.label = t[1];
                t = op;
                break;
              }
              if (t && _.label < t[2]) {
                _.label = t[2];
                _.ops.push(op);
                break;
              }
              if (t[2]) _.ops.pop();
              _.trys.pop();
              continue;
          }
          op = body.call(thisArg, _);
        } catch (e) {
          op = [6, e];
          y = 0;
        } finally {
          f = t = 0;
        }
        if (op[0] & 5) throw op[1];
        return { value: op[0] ? op[1] : void 0, done: true };
      }
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    exports.JSONRPCServerAndClient = void 0;
    var models_1 = require_models();
    var JSONRPCServerAndClient = (
      /** @class */
      (function() {
        function JSONRPCServerAndClient2(server, client, options) {
          if (options === void 0) {
            options = {};
          }
          var _a;
          this.server = server;
          this.client = client;
          this.errorListener = (_a = options.errorListener) !== null && _a !== void 0 ? _a : console.warn;
        }
        JSONRPCServerAndClient2.prototype.applyServerMiddleware = function() {
          var _a;
          var middlewares = [];
          for (var _i = 0; _i < arguments.length; _i++) {
            middlewares[_i] = arguments[_i];
          }
          (_a = this.server).applyMiddleware.apply(_a, middlewares);
        };
        JSONRPCServerAndClient2.prototype.hasMethod = function(name2) {
          return this.server.hasMethod(name2);
        };
        JSONRPCServerAndClient2.prototype.addMethod = function(name2, method) {
          this.server.addMethod(name2, method);
        };
        JSONRPCServerAndClient2.prototype.addMethodAdvanced = function(name2, method) {
          this.server.addMethodAdvanced(name2, method);
        };
        JSONRPCServerAndClient2.prototype.removeMethod = function(name2) {
          this.server.removeMethod(name2);
        };
        JSONRPCServerAndClient2.prototype.timeout = function(delay) {
          return this.client.timeout(delay);
        };
        JSONRPCServerAndClient2.prototype.request = function(method, params, clientParams) {
          return this.client.request(method, params, clientParams);
        };
        JSONRPCServerAndClient2.prototype.requestAdvanced = function(jsonRPCRequest, clientParams) {
          return this.client.requestAdvanced(jsonRPCRequest, clientParams);
        };
        JSONRPCServerAndClient2.prototype.notify = function(method, params, clientParams) {
          this.client.notify(method, params, clientParams);
        };
        JSONRPCServerAndClient2.prototype.rejectAllPendingRequests = function(message) {
          this.client.rejectAllPendingRequests(message);
        };
        JSONRPCServerAndClient2.prototype.receiveAndSend = function(payload, serverParams, clientParams) {
          return __awaiter(this, void 0, void 0, function() {
            var response, message;
            return __generator(this, function(_a) {
              switch (_a.label) {
                case 0:
                  if (!((0, models_1.isJSONRPCResponse)(payload) || (0, models_1.isJSONRPCResponses)(payload))) return [3, 1];
                  this.client.receive(payload);
                  return [3, 4];
                case 1:
                  if (!((0, models_1.isJSONRPCRequest)(payload) || (0, models_1.isJSONRPCRequests)(payload))) return [3, 3];
                  return [4, this.server.receive(payload, serverParams)];
                case 2:
                  response = _a.sent();
                  if (response) {
                    return [2, this.client.send(response, clientParams)];
                  }
                  return [3, 4];
                case 3:
                  message = "Received an invalid JSON-RPC message";
                  this.errorListener(message, payload);
                  return [2, Promise.reject(new Error(message))];
                case 4:
                  return [
                    2
                    /*return*/
                  ];
              }
            });
          });
        };
        return JSONRPCServerAndClient2;
      })()
    );
    exports.JSONRPCServerAndClient = JSONRPCServerAndClient;
  }
});

// node_modules/json-rpc-2.0/dist/index.js
var require_dist = __commonJS({
  "node_modules/json-rpc-2.0/dist/index.js"(exports) {
    "use strict";
    var __createBinding = exports && exports.__createBinding || (Object.create ? (function(o, m, k, k2) {
      if (k2 === void 0) k2 = k;
      var desc = Object.getOwnPropertyDescriptor(m, k);
      if (!desc || ("get" in desc ? !m.__esModule : desc.writable || desc.configurable)) {
        desc = { enumerable: true, get: function() {
          return m[k];
        } };
      }
      Object.defineProperty(o, k2, desc);
    }) : (function(o, m, k, k2) {
      if (k2 === void 0) k2 = k;
      o[k2] = m[k];
    }));
    var __exportStar = exports && exports.__exportStar || function(m, exports2) {
      for (var p in m) if (p !== "default" && !Object.prototype.hasOwnProperty.call(exports2, p)) __createBinding(exports2, m, p);
    };
    Object.defineProperty(exports, "__esModule", { value: true });
    __exportStar(require_client(), exports);
    __exportStar(require_interfaces(), exports);
    __exportStar(require_models(), exports);
    __exportStar(require_server(), exports);
    __exportStar(require_server_and_client(), exports);
  }
});

// plugin/bridge/host.ts
import { randomUUID } from "node:crypto";
import { readFileSync, realpathSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

// manifest.json
var manifest_default = {
  name: "dsh-repeat-guard-go",
  version: "0.1.0",
  protocol: "1.0.0",
  dsh: ">=0.1.0-rc.8 <0.4.0-0",
  hooks: ["llm/stream", "agent/turn-stopping", "agent.steer", "tools/pre-execute", "tools/post-execute"]
};

// plugin/bridge/host.ts
var SUMMARY_UNITS = 120;
function hasFormat4(session) {
  return session.header.version >= 4;
}
function pluginMessage(session, texts, summary) {
  const notice = { form: "notice", summary: summary.slice(0, SUMMARY_UNITS).replace(/[\ud800-\udbff]$/, "") };
  return {
    id: randomUUID(),
    role: "user",
    content: texts.map((text) => ({ type: "text", text })),
    source: hasFormat4(session) ? { kind: `plugin:${manifest_default.name}`, ...notice } : { kind: "plugin", plugin: manifest_default.name, ...notice }
  };
}
function isFromUser(source) {
  return source?.kind === "user" || source?.kind === "user-question-reply";
}
function isDshReminder({ source }) {
  return (source.plugin ?? source.kind).endsWith("repeat-tool-reminder");
}
function dropsReasoning(ctx, provider, session, step) {
  const route = ctx.get("llm")?.listConfigurableProviders().find((entry) => entry.provider === provider);
  const isPiAi = route !== void 0 && (route.settingsNs.includes("pi-ai") || route.settingsPath[0] === "providers");
  return isPiAi && (step === "stalled" || hasFormat4(session));
}
function showsLastMessageOnly(ctx, session) {
  return session.header.origin === "subagent" || ctx.get("headlessStartup") !== void 0;
}
function compactionOf(ctx, agent) {
  return ctx.get("agentPresets")?.serviceFor(agent, "compaction") ?? ctx.get("compaction");
}
function activeGoal(ctx, agent) {
  const goal = ctx.get("goals")?.get(agent);
  return goal?.phase === "active" && goal.activation === "armed" ? { id: goal.id, revision: goal.revision } : void 0;
}
function hostFacts(ctx) {
  const profile = ctx.get("profileContext");
  return {
    dshVersion: dshVersion(profile?.installAnchor),
    profile: profile?.name ?? (ctx.baseUrl ? basename(fileURLToPath(ctx.baseUrl)) : void 0)
  };
}
function dshVersion(installAnchor) {
  try {
    const path = installAnchor ?? join(dirname(realpathSync(process.argv[1] ?? "")), "..", "package.json");
    const { name: name2, version } = JSON.parse(readFileSync(path, "utf8"));
    return name2 === "@deepseek-ai/dsh" ? version : void 0;
  } catch {
    return void 0;
  }
}
function servePage(ctx, answer) {
  ctx.inject(["connection"], ({ connection }) => {
    if (!connection.fetch) {
      connection.rpc.handle("/repeat-guard", (_endpoint, payload) => answer(payload), { authority: "loopback" });
      return;
    }
    connection.fetch.register({
      path: "/api/repeat-guard/call",
      methods: ["POST"],
      requestBody: "buffered",
      async fetch(request) {
        const body = await request.json().catch(() => void 0);
        if (typeof body?.rpcId !== "string") return new Response("expected a client-request", { status: 400 });
        return Response.json({ type: "server-response", rpcId: body.rpcId, result: await answer(body.payload) });
      }
    });
  });
}

// plugin/bridge/report.ts
function say(line) {
  process.stderr.write(`[Repeat Guard] ${line.replace(new RegExp("\\p{Cc}+", "gu"), " ")}
`);
}
function messageOf(error) {
  return error instanceof Error ? error.message : String(error);
}
var Outage = class _Outage extends Error {
  reason;
  constructor(en, zh) {
    super(en);
    this.reason = { en, zh };
  }
  static from(error) {
    if (error instanceof _Outage) return error;
    const cause = messageOf(error);
    return new _Outage(`the engine could not start: ${cause}`, `引擎无法启动：${cause}`);
  }
};
var faults = /* @__PURE__ */ new Map();
function faultWarnings() {
  return [...faults.values()];
}
function reportFault(place, error) {
  if (faults.has(place)) return;
  const cause = messageOf(error);
  const en = `${place} failed, and the turn goes on without it: ${cause}`;
  faults.set(place, { en, zh: `插件内部出错（${place}），已跳过这一步，回合照常进行：${cause}` });
  say(en);
}
function safely(place, work) {
  try {
    return work();
  } catch (error) {
    reportFault(place, error);
    return void 0;
  }
}

// plugin/bridge/controls.ts
var STATES = {
  guarding: { en: "guarding", zh: "守护中" },
  observing: { en: "observing", zh: "仅观察" },
  off: { en: "off", zh: "已关闭" },
  starting: { en: "starting, not guarding yet", zh: "正在启动，尚未开始守护" },
  down: { en: "engine down", zh: "引擎未运行" }
};
var SESSION_OFF = { en: "off for this session", zh: "本会话已关闭" };
function offerControls(ctx, engine) {
  servePage(ctx, (payload) => answerPage(engine, payload));
  ctx.inject(["commands"], ({ commands }) => {
    commands.register(command(engine));
  });
}
async function answerPage(engine, payload) {
  try {
    const { method, params } = payload ?? {};
    if (typeof method !== "string") throw new Error("expected {method, params}");
    if (method === "status") {
      return {
        ok: true,
        value: await engine.status(params?.session ? String(params.session).slice(0, 256) : void 0)
      };
    }
    if (!engine.connection) throw new Error("the engine is not running");
    return { ok: true, value: await engine.connection.requestForPage(method, params ?? {}) };
  } catch (error) {
    return { ok: false, error: { code: "internal", message: messageOf(error), details: {} } };
  }
}
function command(engine) {
  return {
    name: "repeat-guard",
    description: "Show the status, or switch the guard for this session · 查看或开关复读打断",
    input: { hint: "[on|off]" },
    async handler({ agent, rawInput }) {
      const word = rawInput.trim().toLowerCase();
      if (!["", "status", "on", "off"].includes(word))
        return { kind: "error", text: "Usage · 用法: /repeat-guard [on|off]" };
      const session = agent.session.id;
      const switching = word === "on" || word === "off";
      const switched = switching && await engine.connection?.request("session/switch", { session, off: word === "off" }).catch(() => {
      });
      return { kind: switching && !switched ? "error" : "success", text: describe(await engine.status(session)) };
    }
  };
}
function describe({ state, sessionOff, reason, engineVersion, dshVersion: dshVersion2, warnings }) {
  const now = sessionOff ? SESSION_OFF : STATES[state];
  const details = [...reason ? [reason] : [], ...warnings].flatMap(({ en, zh }) => [en, zh]);
  const versions = [engineVersion && `engine ${engineVersion}`, dshVersion2 && `dsh ${dshVersion2}`].filter(Boolean);
  return [`Repeat Guard: ${now.en} · 复读打断：${now.zh}`, ...details, versions.join(", ")].filter(Boolean).join("\n");
}

// plugin/bridge/connection.ts
var import_json_rpc_2 = __toESM(require_dist(), 1);
import { spawn } from "node:child_process";
import { homedir } from "node:os";
import { parse } from "node:path";

// plugin/bridge/countdown.ts
var TICK_MS = 50;
var Countdown = class {
  #expire;
  #left = 0;
  #ticker;
  constructor(expire) {
    this.#expire = expire;
  }
  /** Starts it, or starts it over. */
  start(ms) {
    this.#left = ms;
    this.#ticker ??= setInterval(() => {
      this.#left -= TICK_MS;
      if (this.#left > 0) return;
      this.stop();
      this.#expire();
    }, TICK_MS).unref();
  }
  stop() {
    clearInterval(this.#ticker);
    this.#ticker = void 0;
  }
};

// plugin/bridge/connection.ts
var FROZEN_AFTER_MS = 1e3;
var HANDSHAKE_WITHIN_MS = 1e4;
var PAGE_REPLY_WITHIN_MS = 15e3;
var EXIT_WITHIN_MS = 1e3;
var MAX_LINE_UNITS = 16 << 20;
var MAX_PAGE_REQUEST_UNITS = 1 << 20;
var Connection = class {
  alive = true;
  #child;
  #client;
  #listener;
  #exited;
  #unread = "";
  #complaint = "";
  #owed = 0;
  #watchdog = new Countdown(() => this.fail(new Outage("the engine does not answer", "引擎没有响应")));
  constructor(path, dshHome, listener) {
    this.#listener = listener;
    const child = spawn(path, [], {
      // On Windows a working folder cannot be removed, so the engine holds none that anyone would want to.
      cwd: parse(homedir()).root,
      env: { ...process.env, DSH_HOME: dshHome },
      windowsHide: true
    });
    this.#child = child;
    this.#client = new import_json_rpc_2.JSONRPCClient((request) => {
      if (!this.alive) throw new Error("the engine is not running");
      child.stdin.write(`${JSON.stringify(request)}
`);
    });
    this.#exited = new Promise((resolve2) => child.once("exit", () => resolve2()).once("error", () => resolve2()));
    child.on("error", (error) => this.fail(Outage.from(error)));
    child.on("close", (code, signal) => {
      const how = [signal ?? `exit code ${code}`, this.#complaint.trim().split("\n")[0]].filter(Boolean).join(": ");
      this.fail(new Outage(`the engine stopped (${how})`, `引擎已退出（${how}）`));
    });
    child.stdout.setEncoding("utf8").on("data", (text) => this.#read(text));
    child.stderr.setEncoding("utf8").on("data", (text) => {
      this.#complaint = (this.#complaint + text).slice(0, 300);
    });
    for (const pipe of [child.stdin, child.stdout, child.stderr]) pipe.on("error", () => {
    }).unref();
    child.unref();
  }
  async request(method, params) {
    if (this.#owed++ === 0) this.#watchdog.start(method === "initialize" ? HANDSHAKE_WITHIN_MS : FROZEN_AFTER_MS);
    try {
      const reply = await this.#client.request(method, params);
      if (typeof reply !== "object" || reply === null) throw this.#garbled();
      return reply;
    } finally {
      if (--this.#owed > 0) this.#watchdog.start(FROZEN_AFTER_MS);
      else this.#watchdog.stop();
    }
  }
  /** The page's requests may wait for a file lock, so their silence says nothing of the engine. */
  async requestForPage(method, params) {
    if (JSON.stringify(params).length > MAX_PAGE_REQUEST_UNITS) {
      throw new Error(`a request may have at most ${MAX_PAGE_REQUEST_UNITS} characters`);
    }
    return this.#client.timeout(PAGE_REPLY_WITHIN_MS).request(`page/${method}`, params, void 0);
  }
  notify(method, params) {
    this.#client.notify(method, params, void 0);
  }
  fail(outage) {
    if (!this.#retire(outage.message)) return;
    this.#child.kill("SIGKILL");
    this.#listener.lost(outage);
  }
  /** Closing stdin lets the engine flush its history; one that does not leave is killed. */
  async close() {
    this.#retire("the plugin is stopping");
    this.#child.stdin.end();
    this.#child.ref();
    const kill = () => this.#child.kill("SIGKILL");
    const timer = setTimeout(kill, EXIT_WITHIN_MS);
    process.once("exit", kill);
    await this.#exited;
    process.off("exit", kill);
    clearTimeout(timer);
  }
  #retire(why) {
    if (!this.alive) return false;
    this.alive = false;
    this.#client.rejectAllPendingRequests(why);
    return true;
  }
  #read(text) {
    const lines = text.split("\n");
    lines[0] = this.#unread + lines[0];
    this.#unread = lines.pop() ?? "";
    try {
      if (this.#unread.length > MAX_LINE_UNITS) throw new RangeError("line too long");
      for (const line of lines) this.#receive(JSON.parse(line));
    } catch {
      this.#unread = "";
      this.#garbled();
    }
  }
  #receive(message) {
    if (message.jsonrpc !== "2.0") throw new TypeError("not JSON-RPC");
    if (message.method === "log") say(message.params.message);
    else if (message.method === "session/memo") this.#listener.remember(message.params.session, message.params.memo);
    else if (message.method === void 0) this.#client.receive(message);
  }
  #garbled() {
    const outage = new Outage("the engine wrote something that is not JSON-RPC", "引擎输出了不符合 JSON-RPC 的内容");
    this.fail(outage);
    return outage;
  }
};

// plugin/bridge/locate.ts
import { execFile } from "node:child_process";
import { createHash, randomUUID as randomUUID2 } from "node:crypto";
import { constants, existsSync } from "node:fs";
import { access, chmod, copyFile, mkdir, readdir, readFile, rename, rm, stat } from "node:fs/promises";
import { homedir as homedir2 } from "node:os";
import { dirname as dirname2, join as join2, resolve } from "node:path";
import { fileURLToPath as fileURLToPath2 } from "node:url";
var KEEP_OTHER_ENGINES_MS = 30 * 24 * 3600 * 1e3;
function places(dshHome) {
  const configured = process.env.DSH_HOME?.trim() || "~/.dsh";
  return {
    packageRoot: fileURLToPath2(new URL("../..", import.meta.url)),
    dshHome: dshHome ?? resolve(configured.replace(/^~(?=$|[\\/])/, homedir2)),
    platform: process.platform
  };
}
async function locateEngine(at, signal) {
  if (process.env.REPEAT_GUARD_ENGINE) return resolve(process.env.REPEAT_GUARD_ENGINE);
  const prebuilt = join2(at.packageRoot, "plugin", "engines", `${at.platform}-${process.arch}`, engineName(at));
  if (!existsSync(prebuilt)) return cached(at, await sourceFiles(at.packageRoot), (path) => build(at, path, signal));
  if (at.platform !== "win32" && await succeeds(access(prebuilt, constants.X_OK))) return prebuilt;
  const copy = (path) => copyFile(prebuilt, path).then(() => chmod(path, 493));
  return cached(at, [prebuilt], copy).catch(async () => {
    await succeeds(chmod(prebuilt, 493));
    return prebuilt;
  });
}
function engineName({ platform }) {
  return platform === "win32" ? "dsh-repeat-guard.exe" : "dsh-repeat-guard";
}
function succeeds(work) {
  return work.then(
    () => true,
    () => false
  );
}
async function sourceFiles(root) {
  const files = ["manifest.json", "go.mod", "go.sum", "main.go"].map((name2) => join2(root, name2));
  for (const folder of ["configform", "hooks", "plugin"]) {
    for (const entry of await readdir(join2(root, folder), { recursive: true, withFileTypes: true })) {
      if (entry.isFile()) files.push(join2(entry.parentPath, entry.name));
    }
  }
  return files.sort();
}
async function cached(at, inputs, make) {
  const digest = createHash("sha256").update(`${at.platform}-${process.arch}`);
  for (const input of inputs) digest.update(await readFile(input));
  const engines = join2(at.dshHome, "repeat-guard", "engines");
  const engine = join2(engines, digest.digest("hex").slice(0, 16), engineName(at));
  if (existsSync(engine)) return engine;
  await succeeds(removeOld(engines));
  await mkdir(dirname2(engine), { recursive: true, mode: 448 });
  const draft = `${engine}.${randomUUID2()}`;
  try {
    await make(draft);
    await rename(draft, engine);
  } catch (error) {
    await rm(draft, { force: true });
    if (!existsSync(engine)) throw error;
  }
  return engine;
}
async function removeOld(engines) {
  for (const name2 of await readdir(engines)) {
    const folder = join2(engines, name2);
    if (Date.now() - (await stat(folder)).mtimeMs > KEEP_OTHER_ENGINES_MS) await rm(folder, { recursive: true });
  }
}
function build(at, output, signal) {
  const env = { ...process.env, CGO_ENABLED: "0", GOWORK: "off", GOOS: "", GOARCH: "" };
  const flags = ["build", "-mod=readonly", "-buildvcs=false", "-trimpath", "-ldflags=-s -w", "-o", output, "."];
  return new Promise((built, failed2) => {
    const go = execFile("go", flags, { cwd: at.packageRoot, env, signal, windowsHide: true }, (error, _out, stderr) => {
      if (!error) {
        say(`built the engine, and cached it in ${dirname2(output)}`);
        return built();
      }
      if (error.code === "ENOENT") {
        return failed2(
          new Outage(
            "this install has no prebuilt engine, and Go is not on PATH. Install the release tarball with `dsh plugin add`, or install Go 1.26 or later and restart dsh",
            "此安装不含预编译的引擎，PATH 中也找不到 Go。请用 `dsh plugin add` 安装发布的压缩包，或安装 Go 1.26 及以上版本后重启 dsh"
          )
        );
      }
      const cause = (stderr.trim() || messageOf(error)).slice(-400);
      failed2(new Outage(`building the engine failed: ${cause}`, `引擎编译失败：${cause}`));
    });
    go.once("spawn", () => say("this install has no prebuilt engine, so it is being built once with Go"));
  });
}

// plugin/bridge/engine.ts
var FIRST_RETRY_MS = 100;
var LAST_RETRY_MS = 6e4;
var HEALTHY_AFTER_MS = 3e4;
var BOOT_WAITS_FOR_BUILD_MS = 45e3;
var BOOT_WAITS_FOR_HANDSHAKE_MS = 700;
var Engine = class {
  /** Set while an engine has shaken hands and is running. */
  connection;
  /** The hooks that the latest engine registered for. */
  #hooks = /* @__PURE__ */ new Set();
  #places;
  #host;
  #memos = /* @__PURE__ */ new Map();
  #stopping = new AbortController();
  #process;
  #outage;
  #failures = 0;
  #readySince = Number.POSITIVE_INFINITY;
  #slowReportedAt = 0;
  #retry;
  constructor(places2, host) {
    this.#places = places2;
    this.#host = host;
  }
  /** Resolves when the engine is ready or has failed, or when dsh should wait no longer. */
  async start() {
    const { promise: waited, resolve: resolve2 } = Promise.withResolvers();
    const giveWay = () => {
      say("the engine is not ready yet. Turns run unguarded until it is.");
      resolve2();
    };
    const building = setTimeout(giveWay, BOOT_WAITS_FOR_BUILD_MS);
    const shakingHands = new Countdown(giveWay);
    void this.#launch(() => shakingHands.start(BOOT_WAITS_FOR_HANDSHAKE_MS)).then(() => {
      shakingHands.stop();
      resolve2();
    });
    await waited;
    clearTimeout(building);
  }
  async stop() {
    this.#stopping.abort();
    clearTimeout(this.#retry);
    this.connection = void 0;
    await this.#process?.close();
  }
  /** The plugin has been unloaded, so its hooks no longer fire. */
  get stopped() {
    return this.#stopping.signal.aborted;
  }
  registeredFor(hook) {
    return this.#hooks.has(hook);
  }
  /** The connection, if an engine is running and wants this hook. */
  connectionFor(hook) {
    return this.registeredFor(hook) ? this.connection : void 0;
  }
  remember(session, memo) {
    if (Object.keys(memo).length > 0) this.#memos.set(session, memo);
    else this.#memos.delete(session);
  }
  /** Asks the engine itself, so that a frozen one is never reported as guarding. */
  async status(session) {
    const live = await this.connection?.request("status", { session }).catch((error) => {
      this.connection?.fail(Outage.from(error));
    });
    const idle = { state: this.#outage ? "down" : "starting", reason: this.#outage?.reason, warnings: [] };
    const status = live ?? idle;
    return { ...status, ...this.#host, warnings: [...status.warnings, ...faultWarnings()] };
  }
  reportSlow() {
    if (this.#slowReportedAt > 0 || this.#inOutage()) return;
    this.#slowReportedAt = performance.now();
    say("the engine is slow or frozen. Text passes unguarded while it lags.");
  }
  async #launch(located) {
    let path;
    let connection;
    try {
      path = await locateEngine(this.#places, this.#stopping.signal);
      if (this.stopped) return;
      located?.();
      connection = new Connection(path, this.#places.dshHome, {
        remember: (session, memo) => this.remember(session, memo),
        lost: (outage) => this.#lost(outage)
      });
      this.#process = connection;
      const memos = Object.fromEntries(this.#memos);
      const reply = await connection.request("initialize", { protocol: manifest_default.protocol, ...this.#host, memos });
      requireSameMajor(reply.protocol);
      this.#hooks = new Set(reply.hooks);
      if (!connection.alive) return;
      this.connection = connection;
      this.#readySince = performance.now();
      this.#outage = void 0;
    } catch (error) {
      if (connection) connection.fail(Outage.from(error));
      else this.#lost(Outage.from(error), path ? 0 : LAST_RETRY_MS);
    }
  }
  #inOutage() {
    return this.#failures > 0 && performance.now() - this.#readySince < HEALTHY_AFTER_MS;
  }
  #lost(outage, atLeastMs = 0) {
    if (this.stopped) return;
    if (!this.#inOutage()) this.#failures = 0;
    const alreadySaid = this.#slowReportedAt > 0 && performance.now() - this.#slowReportedAt < HEALTHY_AFTER_MS;
    if (this.#failures === 0 && !alreadySaid) say(`${outage.message}. Turns run unguarded meanwhile.`);
    this.connection = void 0;
    this.#process = void 0;
    this.#outage = outage;
    this.#readySince = Number.POSITIVE_INFINITY;
    const delay = Math.min(FIRST_RETRY_MS * 2 ** this.#failures++, LAST_RETRY_MS);
    this.#retry = setTimeout(() => void this.#launch(), Math.max(delay, atLeastMs)).unref();
  }
};
function requireSameMajor(theirs) {
  const ours = manifest_default.protocol;
  if (String(theirs).split(".")[0] === ours.split(".")[0]) return;
  throw new Outage(
    `protocol mismatch: the bridge speaks ${ours} and the engine speaks ${theirs}; reinstall the plugin and restart dsh`,
    `协议版本不一致：桥接层为 ${ours}，引擎为 ${theirs}。请重新安装插件并重启 dsh`
  );
}

// plugin/bridge/feeder.ts
var BATCH_MS = 10;
var MAX_REQUEST_UNITS = 1 << 18;
var Feeder = class {
  #waiting = /* @__PURE__ */ new Set();
  #timer;
  sendSoon(feed) {
    this.#waiting.add(feed);
    this.#timer ??= setTimeout(() => {
      this.#timer = void 0;
      const feeds = [...this.#waiting].filter(({ connection }) => connection.alive);
      this.#waiting.clear();
      void this.#send(feeds);
    }, BATCH_MS).unref();
  }
  /** Resolves once all of this stream's text so far is judged, or the engine has failed. */
  sendNow(feed) {
    return this.#send([feed]);
  }
  forget(feed) {
    this.#waiting.delete(feed);
  }
  /** Only one engine runs at a time, so the feeds share a connection; and it answers in order. */
  #send(feeds) {
    let last = Promise.resolve();
    let pieces = [];
    let room = MAX_REQUEST_UNITS;
    for (const feed of feeds) {
      for (const block of feed.blocks.all.values()) {
        for (let text = takeUnsent(block); text; text = takeUnsent(block)) {
          if (text.length > room) {
            last = judge(pieces);
            pieces = [];
            room = MAX_REQUEST_UNITS;
          }
          pieces.push({ feed, block, text });
          room -= text.length;
        }
      }
    }
    return pieces.length > 0 ? judge(pieces) : last;
  }
};
function takeUnsent(block) {
  let end = Math.min(block.unsent.length, MAX_REQUEST_UNITS);
  if ((block.unsent.charCodeAt(end - 1) & 64512) === 55296) end--;
  const text = block.unsent.slice(0, end);
  block.unsent = block.unsent.slice(end);
  return text;
}
async function judge(pieces) {
  const parts = pieces.map(
    ({ feed, block, text }) => ({ stream: feed.id, block: block.index, answer: block.type === "text", text })
  );
  try {
    const reply = await pieces[0]?.feed.connection.request("stream/text", { parts });
    for (const cut of reply?.cuts ?? []) {
      const piece = pieces.find(({ feed, block }) => feed.id === cut.stream && block.index === cut.block);
      if (piece) piece.block.cut = cut;
    }
  } catch {
  }
  for (const { feed, text } of pieces) feed.unjudged -= text.length;
}

// plugin/bridge/blocks.ts
var EXCERPT_BEFORE = 200;
var EXCERPT_AFTER = 400;
var NOTHING_KEPT = "…";
var Blocks = class {
  all = /* @__PURE__ */ new Map();
  /** A tool call has begun, or a block that the bridge would not know how to close. */
  acting = false;
  #nextIndex = 0;
  append(delta) {
    const block = this.all.get(delta.index) ?? this.#add(delta.index, delta.type === "text-delta" ? "text" : "reasoning");
    block.text += delta.text;
    block.unsent += delta.text;
    return block;
  }
  /** Follows every chunk other than a text or reasoning delta. */
  note(chunk) {
    if (chunk.type === "tool-call-delta") this.acting = true;
    else if (chunk.type === "block-start") this.#begin(chunk.index, chunk.blockType);
    else if (chunk.type === "block-end") {
      const block = this.#begin(chunk.index, chunk.block.type);
      if (block) Object.assign(block, { open: false, unsent: "", text: chunk.block.text ?? block.text });
    }
  }
  textOf(type) {
    const texts = [...this.all.values()].filter((block) => block.type === type).map((block) => block.text);
    return texts.join("\n\n");
  }
  /** Closes every open block, adds the guard's own answer if there is one, and finishes. */
  closing(ending) {
    const chunks = [];
    let answer = ending;
    for (const { index, type, text, open } of this.all.values()) {
      if (!open) continue;
      let stored = text.trim() ? text.toWellFormed() : NOTHING_KEPT;
      if (answer && type === "text") {
        stored = text.trim() ? `${answer}

${stored}` : answer;
        answer = void 0;
      }
      chunks.push({ type: "block-end", index, block: { type, text: stored } });
    }
    if (answer) {
      const index = this.#nextIndex;
      chunks.push(
        { type: "block-start", index, blockType: "text" },
        { type: "text-delta", index, text: answer },
        { type: "block-end", index, block: { type: "text", text: answer } }
      );
    }
    return [...chunks, { type: "finish", reason: { kind: "stop" } }];
  }
  #begin(index, type) {
    if (type === "reasoning" || type === "text") return this.all.get(index) ?? this.#add(index, type);
    this.acting = true;
    return void 0;
  }
  #add(index, type) {
    const block = { index, type, text: "", unsent: "", open: true };
    this.all.set(index, block);
    this.#nextIndex = Math.max(this.#nextIndex, index + 1);
    return block;
  }
};
function splitAt(text, keep) {
  const advance = (from, codePoints) => {
    let at = from;
    for (let n = 0; n < codePoints && at < text.length; n++) at += (text.codePointAt(at) ?? 0) > 65535 ? 2 : 1;
    return at;
  };
  const start = advance(0, keep - EXCERPT_BEFORE);
  const point = advance(start, Math.min(keep, EXCERPT_BEFORE));
  return {
    kept: text.slice(0, point),
    before: text.slice(start, point),
    after: text.slice(point, advance(point, EXCERPT_AFTER))
  };
}

// plugin/bridge/patience.ts
import { performance as performance2 } from "node:perf_hooks";
var ALLOWANCE_MS = 750;
var FREE_MS = 2;
var REFILL_PER_MS = 5e-3;
var Patience = class {
  #left = ALLOWANCE_MS;
  #refilledAt = performance2.now();
  #onExhausted;
  constructor(onExhausted) {
    this.#onExhausted = onExhausted;
  }
  remains() {
    const now = performance2.now();
    this.#left = Math.min(ALLOWANCE_MS, this.#left + (now - this.#refilledAt) * REFILL_PER_MS);
    this.#refilledAt = now;
    return this.#left > FREE_MS;
  }
  /** Resolves to undefined if the reply fails or is late. */
  wait(reply) {
    const idleBefore = performance2.nodeTiming.idleTime;
    if (!this.remains()) {
      reply.catch(() => {
      });
      return Promise.resolve(void 0);
    }
    return new Promise((resolve2) => {
      let settled = false;
      const settle = (value, late = false) => {
        if (settled) return;
        settled = true;
        clearTimeout(timer);
        const waited = performance2.nodeTiming.idleTime - idleBefore;
        this.#left = late ? 0 : this.#left - Math.max(0, waited - FREE_MS);
        if (this.#left <= FREE_MS) this.#onExhausted();
        resolve2(value);
      };
      const timer = setTimeout(() => setImmediate(settle, void 0, true), this.#left + FREE_MS);
      reply.then(settle, () => settle(void 0));
    });
  }
};

// plugin/bridge/turns.ts
function userIsWaiting(agent) {
  return agent.inbox.nextTurn.some((message) => isFromUser(message.source));
}
var Turns = class {
  #ctx;
  #engine;
  #turns = /* @__PURE__ */ new Map();
  constructor(ctx, engine) {
    this.#ctx = ctx;
    this.#engine = engine;
  }
  of(session) {
    let turn = this.#turns.get(session);
    if (!turn) {
      turn = { patience: new Patience(() => this.#engine.reportSlow()), step: 0 };
      this.#turns.set(session, turn);
    }
    return turn;
  }
  /** Arms the plan's resume, or pauses the goal that would undo its ending. `lostReasoning` rides with the resume. */
  apply(agent, turn, { resume, memo }, lostReasoning = "") {
    this.#engine.remember(agent.session.id, memo);
    if (resume) {
      const recap = lostReasoning.trim() ? [`${resume.recap}

${lostReasoning}

`] : [];
      turn.resume = pluginMessage(agent.session, [...recap, resume.text], resume.summary);
      turn.compactNext = resume.compact;
      return;
    }
    safely("pausing the goal", () => {
      const goal = activeGoal(this.#ctx, agent);
      if (goal) this.#ctx.get("goals")?.pause(agent, goal);
    });
  }
  subscribe() {
    const ctx = this.#ctx;
    const global = { global: true };
    ctx.on(
      "session/event",
      ({ id }, { type, data }) => {
        if (type === "step/start") this.of(id).step = data.step ?? 0;
        else if (type === "turn/end") this.#reach(id, "turn-end");
        else if (type === "user/message" && isFromUser(data.source)) this.#reach(id, "user-message");
      },
      global
    );
    ctx.on("session/disposed", ({ id }) => this.#reach(id, "disposed"), global);
    ctx.on("agent/disposed", ({ agent }) => this.#reach(agent.session.id, "disposed"), global);
    ctx.on("agent/turn-stopping", ({ agent, signal }) => safely("resuming", () => this.#steer(agent, signal)), global);
    ctx.on("agent/pre-step", ({ agent, signal }, next) => this.#compact(agent, signal).then(next), global);
  }
  #reach(session, event) {
    if (event !== "user-message") this.#turns.delete(session);
    this.#engine.connection?.notify("session/boundary", { session, event });
  }
  /** No wait stands between the check and the steer: a steer after Stop would start a new turn. */
  #steer(agent, signal) {
    const turn = this.#turns.get(agent.session.id);
    const resume = turn?.resume;
    if (!resume) return;
    turn.resume = void 0;
    const registered = this.#engine.registeredFor("agent/turn-stopping") && this.#engine.registeredFor("agent.steer");
    if (registered && !signal.aborted && !userIsWaiting(agent)) agent.steer(resume);
  }
  /** Runs between steps, where dsh runs its own compaction. */
  async #compact(agent, signal) {
    const turn = this.#turns.get(agent.session.id);
    if (!turn?.compactNext) return;
    turn.compactNext = false;
    try {
      await compactionOf(this.#ctx, agent)?.compactIfNeeded(agent, "context-overflow", signal);
    } catch (error) {
      if (!signal.aborted) say(`dsh could not compact the session, so it resumes as it is: ${messageOf(error)}`);
    }
  }
};

// plugin/bridge/watch.ts
var MAX_UNJUDGED = 256;
var lastStreamId = 0;
var Watch = class {
  #bridge;
  #options;
  #agent;
  #turn;
  #facts;
  #blocks = new Blocks();
  #feed;
  #wanted = true;
  #answered = false;
  #applied;
  constructor(bridge, options, agent) {
    const { ctx } = bridge;
    const { session } = agent;
    this.#bridge = bridge;
    this.#options = options;
    this.#agent = agent;
    this.#turn = bridge.turns.of(session.id);
    this.#turn.resume = void 0;
    const goalActive = safely("reading the goal", () => activeGoal(ctx, agent)) !== void 0;
    this.#facts = {
      session: session.id,
      model: String(options.model).slice(0, 80),
      step: this.#turn.step,
      dropsReasoning: this.#dropsReasoning("cut"),
      lastMessageOnly: showsLastMessageOnly(ctx, session),
      goalActive,
      canCompact: goalActive && safely("finding compaction", () => compactionOf(ctx, agent)) !== void 0
    };
  }
  async open() {
    const opening = this.#join(false);
    const plan = opening && await this.#turn.patience.wait(opening);
    if (!plan?.ending || this.#stopped()) return void 0;
    this.#apply(plan);
    return this.#blocks.closing(plan.ending);
  }
  /**
   * Takes a chunk before dsh does. Returns its block if it is a delta that may be followed by a cut.
   * This runs for every few characters, so it makes no promise and no request.
   */
  take(chunk) {
    if (chunk.type !== "reasoning-delta" && chunk.type !== "text-delta") {
      this.#blocks.note(chunk);
      return void 0;
    }
    if (!this.#wanted || this.#blocks.acting) return void 0;
    const block = this.#blocks.append(chunk);
    if (!this.#feed?.connection.alive) void this.#join(true);
    else this.#feed.unjudged += chunk.text.length;
    if (this.#feed) this.#bridge.feeder.sendSoon(this.#feed);
    return block.open ? block : void 0;
  }
  /** A wait, if too much text would otherwise pass unjudged. */
  catchUp() {
    const feed = this.#feed;
    if (!feed || feed.unjudged <= MAX_UNJUDGED || !this.#turn.patience.remains()) return void 0;
    return this.#turn.patience.wait(this.#bridge.feeder.sendNow(feed));
  }
  cut(block) {
    const { cut } = block;
    block.cut = void 0;
    if (!cut || this.#stopped()) return void 0;
    const { kept, before, after } = splitAt(block.text, cut.keep);
    const { plan } = cut;
    if (plan && !isSound(plan)) return void 0;
    this.#feed?.connection.notify("stream/cut", { stream: cut.stream, block: block.index, before, after });
    if (!plan) return void 0;
    block.text = kept;
    this.#apply(plan, this.#facts.dropsReasoning);
    return this.#blocks.closing(plan.ending);
  }
  async finish({ reason, ...rest }) {
    const feed = this.#feed;
    const atOutputLimit = reason.kind === "max-tokens";
    if (!feed || !this.#wanted || this.#blocks.acting || reason.kind !== "stop" && !atOutputLimit) return void 0;
    this.#answered = this.#blocks.textOf("text").trim() !== "";
    if (this.#answered || !this.#blocks.textOf("reasoning").trim() || userIsWaiting(this.#agent)) return void 0;
    const asked = feed.connection.request("stream/stalled", { stream: feed.id, atOutputLimit });
    const plan = (await this.#turn.patience.wait(asked))?.plan;
    if (!plan || !isSound(plan) || this.#stopped()) return void 0;
    this.#apply(plan, this.#dropsReasoning("stalled"));
    return plan.ending ? this.#blocks.closing(plan.ending) : [{ ...rest, reason: { kind: "stop" } }];
  }
  close() {
    const feed = this.#feed;
    if (feed) {
      this.#bridge.feeder.forget(feed);
      feed.connection.notify("stream/close", { stream: feed.id, answered: this.#answered, applied: !!this.#applied });
    }
    if (this.#applied) say(this.#applied.log);
  }
  /** Opens the stream with the running engine. One that has restarted is sent the open blocks from their start. */
  #join(rejoined) {
    const connection = this.#bridge.engine.connectionFor("llm/stream");
    this.#feed = connection && { id: ++lastStreamId, connection, blocks: this.#blocks, unjudged: 0 };
    if (!this.#feed) return void 0;
    for (const block of this.#blocks.all.values()) {
      block.unsent = block.open ? block.text : "";
      this.#feed.unjudged += block.unsent.length;
    }
    const feed = this.#feed;
    return feed.connection.request("stream/open", { ...this.#facts, stream: feed.id, rejoined }).then(
      ({ watch, plan }) => {
        this.#wanted = watch;
        return plan && isSound(plan) ? plan : void 0;
      },
      (error) => {
        if (feed.connection.alive) {
          this.#wanted = false;
          reportFault("guarding a stream", error);
        }
        return void 0;
      }
    );
  }
  #apply(plan, carryReasoning = false) {
    this.#bridge.turns.apply(this.#agent, this.#turn, plan, carryReasoning ? this.#blocks.textOf("reasoning") : "");
    this.#applied = plan;
  }
  #dropsReasoning(step) {
    const { ctx } = this.#bridge;
    return safely("reading the route", () => dropsReasoning(ctx, this.#options.provider, this.#agent.session, step)) ?? true;
  }
  /** After Stop, or an unload, no resume could follow a cut. */
  #stopped() {
    return this.#options.signal?.aborted === true || this.#bridge.engine.stopped;
  }
};
function isSound({ resume, ending, log, memo }) {
  const texts = resume ? [resume.text, resume.summary, resume.recap] : [ending];
  return [...texts, log].every((text) => typeof text === "string" && text !== "") && memo instanceof Object;
}

// plugin/bridge/stream.ts
function guardStreams(bridge) {
  bridge.ctx.on(
    "llm/stream",
    (options, next) => {
      const { sessionId, purpose } = options;
      if (!sessionId || purpose) return next();
      const watch = safely("guarding a stream", () => {
        const agents = bridge.ctx.get("agents");
        if (!agents) throw new Error("this dsh has no `agents` service");
        const agent = agents.get(sessionId);
        return agent && new Watch(bridge, options, agent);
      });
      return watch ? guarded(watch, next) : next();
    },
    { global: true }
  );
}
function passOn(error) {
  reportFault("guarding a stream", error);
  return void 0;
}
async function* guarded(watch, next) {
  let upstream;
  try {
    let closing = await watch.open().catch(passOn);
    if (!closing) upstream = next()[Symbol.asyncIterator]();
    let faulty = false;
    while (upstream && !closing) {
      const step = await upstream.next();
      if (step.done) return;
      const chunk = step.value;
      let block;
      try {
        block = faulty ? void 0 : watch.take(chunk);
        const wait = block && watch.catchUp();
        if (wait) await wait;
        if (!faulty && chunk.type === "finish") closing = await watch.finish(chunk);
      } catch (error) {
        faulty = true;
        passOn(error);
      }
      if (closing) break;
      yield chunk;
      if (block?.cut) {
        const proposed = block;
        closing = safely("cutting a stream", () => watch.cut(proposed));
      }
    }
    void leave(upstream).catch(() => {
    });
    upstream = void 0;
    yield* closing ?? [];
  } finally {
    safely("closing a stream", () => watch.close());
    await leave(upstream);
  }
}
async function leave(upstream) {
  await upstream?.return?.();
}

// plugin/bridge/tools.ts
import { createHash as createHash2 } from "node:crypto";
var MAX_STRING_UNITS = 64 << 10;
var MAX_ARGUMENTS_UNITS = 512 << 10;
var EDGE_UNITS = 16 << 10;
function shortened(text, limit) {
  if (text.length <= limit) return text;
  const digest = createHash2("sha256").update(text.slice(EDGE_UNITS, -EDGE_UNITS)).digest("base64url");
  return `${text.slice(0, EDGE_UNITS)}[${digest}]${text.slice(-EDGE_UNITS)}`;
}
function argumentsText(value) {
  const shortenStrings = (_key, item) => typeof item === "string" ? shortened(item, MAX_STRING_UNITS) : item;
  return shortened(
    typeof value === "string" ? value : JSON.stringify(value ?? {}, shortenStrings),
    MAX_ARGUMENTS_UNITS
  );
}
function resultText({ content }) {
  return shortened(content.map((block) => block.text ?? JSON.stringify(block)).join("\n"), MAX_STRING_UNITS);
}
function failed({ isError, value }) {
  return isError || typeof value?.exitCode === "number" && value.exitCode !== 0;
}
function guardTools({ ctx, engine, turns }) {
  const running = /* @__PURE__ */ new WeakMap();
  const judgedAgent = (exec) => exec.parent === void 0 && !exec.signal?.aborted ? exec.agent : void 0;
  function callOf(exec, { session }) {
    const call = running.get(exec) ?? {
      session: session.id,
      name: exec.name,
      arguments: argumentsText(exec.arguments),
      started: Date.now()
    };
    running.set(exec, call);
    return call;
  }
  async function refusalOf(exec) {
    const agent = judgedAgent(exec);
    const connection = engine.connectionFor("tools/pre-execute");
    if (!agent || !connection) return void 0;
    const call = callOf(exec, agent);
    const gate = await turns.of(call.session).patience.wait(connection.request("tool/before", call));
    call.refused = typeof gate?.refusal === "string";
    return call.refused ? gate?.refusal : void 0;
  }
  async function noteOn(exec, result, decision) {
    const agent = judgedAgent(exec);
    const connection = engine.connectionFor("tools/post-execute");
    if (!agent || !connection) return void 0;
    const call = callOf(exec, agent);
    const turn = turns.of(call.session);
    const asked = connection.request("tool/after", {
      ...call,
      ended: Date.now(),
      result: resultText(result),
      failed: failed(result),
      refused: call.refused === true,
      reminded: decision.additionalContexts?.some(isDshReminder) === true,
      concludesTurn: result.concludesTurn === true
    });
    const advice = await turn.patience.wait(asked);
    if (advice?.compact) turn.compactNext = true;
    const note = advice?.note;
    return typeof note?.text === "string" ? pluginMessage(agent.session, [note.text], note.summary) : void 0;
  }
  const passOn2 = (error) => void reportFault("judging a tool call", error);
  ctx.on(
    "tools/pre-execute",
    async (exec, next) => {
      const gate = await next();
      if (gate.kind !== "allow" && gate.kind !== "ask") return gate;
      const reason = await refusalOf(exec).catch(passOn2);
      return reason ? { kind: "deny", reason } : gate;
    },
    { global: true }
  );
  ctx.on(
    "tools/post-execute",
    async (exec, result, next) => {
      const decision = await next();
      const note = await noteOn(exec, result, decision).catch(passOn2);
      return note ? { ...decision, additionalContexts: [...decision.additionalContexts ?? [], note] } : decision;
    },
    { global: true, prepend: true }
  );
}

// plugin/bridge/index.ts
var name = "dsh-repeat-guard-go";
async function apply(ctx) {
  try {
    const engine = new Engine(places(ctx.get("dshHomePath")?.()), hostFacts(ctx));
    ctx.effect(() => () => engine.stop());
    const bridge = { ctx, engine, feeder: new Feeder(), turns: new Turns(ctx, engine) };
    bridge.turns.subscribe();
    guardStreams(bridge);
    guardTools(bridge);
    offerControls(ctx, engine);
    await engine.start();
  } catch (error) {
    say(`could not load, so turns run unguarded: ${messageOf(error)}`);
  }
}
export {
  apply,
  name
};
