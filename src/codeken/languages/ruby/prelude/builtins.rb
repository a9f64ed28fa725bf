# The methods that every object and every class has, by name only, and the classes of literals.

class Object
  attr_reader :initialize, :initialize_copy, :initialize_dup, :initialize_clone, :method_missing,
    :respond_to_missing?, :!, :!=, :!~, :==, :===, :=~, :<=>, :__id__, :__send__, :__method__, :__dir__,
    :__callee__, :class, :clone, :define_singleton_method, :display, :dup, :enum_for, :eql?, :equal?, :extend,
    :freeze, :frozen?, :hash, :inspect, :instance_eval, :instance_exec, :instance_of?,
    :instance_variable_defined?, :instance_variable_get, :instance_variable_set, :instance_variables, :is_a?,
    :itself, :kind_of?, :method, :methods, :nil?, :object_id, :private_methods, :protected_methods,
    :public_method, :public_methods, :public_send, :remove_instance_variable, :respond_to?, :send,
    :singleton_class, :singleton_method, :singleton_methods, :tap, :then, :to_enum, :to_s, :yield_self

  # Kernel, and what the standard library adds to it.
  attr_reader :Array, :Complex, :Float, :Hash, :Integer, :Rational, :String, :URI, :Pathname, :BigDecimal,
    :JSON, :abort, :at_exit, :autoload, :autoload?, :binding, :block_given?, :caller, :caller_locations, :catch,
    :eval, :exec, :exit, :exit!, :fail, :fork, :format, :gem, :gets, :global_variables, :lambda, :load,
    :local_variables, :loop, :open, :p, :pp, :print, :printf, :proc, :putc, :puts, :raise, :rand, :readline,
    :readlines, :require, :require_relative, :select, :sleep, :spawn, :sprintf, :srand, :syscall, :system, :test,
    :throw, :trap, :warn, :to_json, :to_yaml, :pretty_inspect, :to_set

  # What Active Support and the test frameworks add.
  attr_reader :blank?, :present?, :presence, :presence_in, :try, :try!, :in?, :as_json, :to_param, :to_query,
    :deep_dup, :duplicable?, :acts_like?, :instance_values, :with, :with_options, :html_safe?, :class_eval,
    :silence_warnings, :suppress, :require_dependency, :stub, :stubs, :unstub, :expects, :should, :should_not,
    :should_receive, :must_equal, :must_be, :must_be_nil, :wont_equal, :debugger, :byebug
end

class Class
  attr_reader :new, :allocate, :superclass, :subclasses, :descendants, :name, :ancestors, :<, :<=, :>, :>=,
    :alias_method, :attr, :attr_accessor, :attr_reader, :attr_writer, :class_exec, :class_variable_defined?,
    :class_variable_get, :class_variable_set, :class_variables, :const_defined?, :const_get, :const_missing,
    :const_set, :const_source_location, :constants, :define_method, :deprecate_constant, :extended, :include,
    :include?, :included, :included_modules, :inherited, :instance_method, :instance_methods, :method_added,
    :method_defined?, :module_eval, :module_exec, :module_function, :prepend, :prepended, :private,
    :private_class_method, :private_constant, :private_instance_methods, :private_method_defined?, :protected,
    :protected_instance_methods, :protected_method_defined?, :public, :public_class_method,
    :public_instance_method, :public_instance_methods, :public_method_defined?, :refine, :remove_const,
    :remove_method, :ruby2_keywords, :singleton_class?, :undef_method, :using, :any_instance, :module_parent
end

class Array; end
class Hash; end
class Integer; end
class Float; end
class Proc; end
class Range; end
class Regexp; end
class String; end
class Symbol; end

# What `dup` and `clone` give, where a class has none of its own.
def __same__(value)
  value
end
