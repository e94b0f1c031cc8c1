function em = of_form(em, form)
    % OF_FORM  The fields of the argument em, for a job that only one form of emulator can do.
    em = emuq.internal.unpack('em', em, 'emulator');
    if ~strcmp(em.form, form)
        error('emuq:type', 'em must be an emulator of the form %s, but its form is %s', form, ...
              em.form);
    end
end
